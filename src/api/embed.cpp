#include "api/embed.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/strings.h"
#include "encoder/similarity.h"
#include "store/documents.h"
#include "store/embeddings.h"
#include "store/text_batch.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::size_t batch_documents = 512;

std::string as_one_text(Text document) {
  const bool has_both = !document.title.empty() && !document.text.empty();
  return fmt::format("{}{}{}", document.title, has_both ? "\n" : "", document.text);
}

/// The store may be a stranger's, so the name in it never causes a download.
Encoder open_stored_encoder(Database db) {
  const std::optional<StoredEncoder> stored = stored_encoder(db);
  if (!stored) {
    fail(
        "the store has no encoder yet; run fstore embed with --encoder all-MiniLM-L6-v2 for "
        "English, or --encoder multilingual");
  }
  try {
    return Encoder::open(stored->name);
  } catch (const Error& error) {
    fail("{}; run fstore embed with --encoder, to download {} or to say where it is now",
         split(error.what(), ";")[0], stored->name);
  }
}

/// Takes a store that is being written, and leaves it so. Returns how many vectors it computed.
std::size_t compute_missing(Store& store, const Encoder& encoder) {
  const Database db = store.db();
  Progress progress("embedding", count_without_vector(db));
  std::size_t computed = 0;
  for (std::int64_t first = std::numeric_limits<std::int64_t>::min();;) {
    const std::vector<std::int64_t> ids = ids_without_vector(db, first, batch_documents);
    TextBatch batch;
    if (!BatchReader(db, ids).fill(batch)) return computed;
    store.commit();

    std::vector<std::string> texts;
    for (const Text& document : batch.texts()) texts.push_back(as_one_text(document));
    const Grid<float> vectors = encoder.embed(texts);

    store.start_writing();
    require_same_encoder(db, encoder);
    save_vectors(db, encoder, batch.ids, batch.checksums, vectors);
    computed += texts.size();
    progress.advance(texts.size());
    if (batch.ids.back() == std::numeric_limits<std::int64_t>::max()) return computed;
    first = batch.ids.back() + 1;
  }
}

}  // namespace

OptionList EmbedOptions::options() {
  return {
      text_option("encoder", "NAME",
                  "A model of the hub, its folder, or multilingual; by default the store's",
                  encoder),
      flag_option("replace", "Discard the store's vectors if another encoder made them", replace)};
}

EmbedResult embed(Store& store, const EmbedOptions& options) {
  store.commit();  // so that a download keeps no other command waiting
  const Encoder encoder = options.encoder ? Encoder::open(*options.encoder, {.download = true})
                                          : open_stored_encoder(store.db());
  store.start_writing();
  if (!options.replace) require_same_encoder(store.db(), encoder);
  record_encoder(store.db(), encoder);
  const std::size_t computed = compute_missing(store, encoder);
  return {encoder.name(), encoder.dimensions(), computed, count_vectors(store.db())};
}

OptionList SimilarOptions::options() {
  return {limit_option("How many documents to list, or all", limit, 1)};
}

std::vector<SimilarDocument> similar(Store& store, const std::string& text,
                                     const SimilarOptions& options) {
  if (!is_utf8(text)) fail("expected the text in UTF-8; convert it with iconv");
  const Encoder encoder = open_stored_encoder(store.db());
  require_same_encoder(store.db(), encoder);
  if (const std::size_t missing = count_without_vector(store.db()); missing != 0) {
    if (!store.try_writing()) {
      fail("the store lacks the vectors of {}, and cannot be written now; run fstore embed",
           counted(missing, "document"));
    }
    compute_missing(store, encoder);
    store.commit();
  }
  const Query snapshot = Database(store.db()).snapshot();
  require_same_encoder(store.db(), encoder);  // another process may have replaced it meanwhile

  const std::vector<float> wanted = encoder.embed(text);
  std::vector<std::pair<double, std::int64_t>> ranked;  // the negated similarity, and the id
  read_vectors(store.db(), [&](std::int64_t id, std::span<const float> vector) {
    if (vector.empty()) damaged_document(id);
    ranked.emplace_back(-cosine_similarity(wanted, vector).value_or(0), id);
  });
  const auto count = std::clamp<std::int64_t>(options.limit, 0, std::ssize(ranked));
  std::ranges::partial_sort(ranked, ranked.begin() + count);
  ranked.resize(count);

  std::vector<SimilarDocument> nearest;
  nearest.reserve(ranked.size());
  DocumentReader documents(store.db());
  for (const auto& [negated, id] : ranked) {
    const StoredDocument document = documents[id];
    nearest.push_back(
        {id, std::string(document.key),
         store.db().texts("SELECT category FROM labels WHERE document_id = ? ORDER BY 1", id),
         -negated, as_one_text({document.title, document.text})});
  }
  return nearest;
}

}  // namespace fstore
