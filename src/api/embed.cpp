#include "api/embed.h"

#include <algorithm>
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

/// The store may be a stranger's, so the name in it never causes a download.
Encoder open_stored_encoder(Database db) {
  const std::vector<StoredEncoder> stored = stored_encoders(db);
  if (stored.empty()) {
    fail(
        "the store has no encoder yet; run fstore embed with --encoder english, or --encoder "
        "multilingual");
  }
  if (stored.size() > 1) {
    fail("the store has vectors from several encoders; pass --encoder with one of: {}",
         some_of(db.texts("SELECT name FROM encoders ORDER BY id")));
  }
  return reopen_encoder(stored[0].name, stored[0].prompt);
}

}  // namespace

OptionList EmbedOptions::options() {
  return {text_option("encoder", "NAME",
                      "english, multilingual, a model of the hub, or its folder; by default the "
                      "store's",
                      encoder),
          flag_option("replace", "Discard the vectors that other encoders made", replace)};
}

std::size_t embed_documents(Store& store, const Encoder& encoder,
                            std::span<const std::int64_t> ids) {
  const Database db = store.db();
  record_encoder(db, encoder);
  const std::vector<std::int64_t> missing = without_vector(db, encoder.hash(), ids);
  Progress progress("embedding", missing.size());
  std::size_t computed = 0;
  for (std::span<const std::int64_t> left(missing); !left.empty();) {
    const auto next = left.first(std::min(left.size(), batch_documents));
    // Another process may have removed some of them meanwhile.
    const std::vector<std::int64_t> present = store.session().documents(next)->ids;
    TextBatch batch;
    BatchReader(db, present).fill(batch);
    store.commit();

    std::vector<std::string> texts;
    for (const Text& document : batch.texts()) texts.push_back(as_one_text(document));
    const Grid<float> vectors = encoder.embed(texts);

    store.start_writing();
    record_encoder(db, encoder);
    save_vectors(db, encoder, batch.ids, batch.checksums, vectors);
    computed += texts.size();
    progress.advance(texts.size());
    const std::int64_t last = batch.ids.empty() ? next.back() : batch.ids.back();
    left = {std::ranges::upper_bound(left, last), left.end()};
  }
  return computed;
}

EmbedResult embed(Store& store, const EmbedOptions& options) {
  store.commit();  // so that a download keeps no other command waiting
  const Encoder encoder = options.encoder ? Encoder::open(*options.encoder, {.download = true})
                                          : open_stored_encoder(store.db());
  store.start_writing();
  if (options.replace) delete_other_encoders(store.db(), encoder);
  const std::size_t computed = embed_documents(store, encoder, all_document_ids(store.db()));
  return {encoder.name(), encoder.dimensions(), computed,
          count_vectors(store.db(), encoder.hash())};
}

OptionList SimilarOptions::options() {
  return {text_option("encoder", "NAME", "Which encoder to use, if the store has several", encoder),
          limit_option("How many documents to list, or all", limit, 1)};
}

std::vector<SimilarDocument> similar(Store& store, const std::string& text,
                                     const SimilarOptions& options) {
  if (!is_utf8(text)) fail("expected the text in UTF-8; convert it with iconv");
  const Database db = store.db();
  const Encoder encoder =
      options.encoder ? reopen_encoder(*options.encoder, {}) : open_stored_encoder(db);
  require_same_files(db, encoder);
  const auto missing = without_vector(db, encoder.hash(), all_document_ids(store.db()));
  if (!missing.empty() && store.try_writing()) {
    embed_documents(store, encoder, missing);
    store.commit();
  }
  const Query snapshot = db.snapshot();
  return nearest_documents(store, Embedder(encoder), encoder.embed(text),
                           all_document_ids(store.db()), options.limit);
}

std::vector<SimilarDocument> nearest_documents(Store& store, const Embedder& embedder,
                                               std::span<const float> vector,
                                               std::span<const std::int64_t> ids,
                                               std::size_t limit) {
  constexpr std::size_t step = 8192;
  std::vector<std::pair<double, std::int64_t>> ranked;  // the negated similarity, and the id
  for (std::size_t first = 0; first < ids.size(); first += step) {
    const auto some =
        store.session().documents(ids.subspan(first, std::min(step, ids.size() - first)));
    const Grid<float> vectors = embedder.embed(*some);
    for (std::size_t row = 0; row < some->rows(); ++row)
      ranked.emplace_back(-cosine_similarity(vector, vectors[row]).value_or(0), some->ids[row]);
  }
  limit = std::min(limit, ranked.size());
  std::ranges::partial_sort(ranked, ranked.begin() + limit);
  ranked.resize(limit);

  std::vector<SimilarDocument> nearest;
  nearest.reserve(ranked.size());
  DocumentReader documents(store.db());
  for (const auto& [negated, id] : ranked) {
    std::vector<std::string> labels = store.session().documents({&id, 1})->labels.names(0);
    const StoredDocument document = documents[id];
    nearest.push_back({id, std::string(document.key), std::move(labels), -negated,
                       as_one_text({document.title, document.text})});
  }
  return nearest;
}

}  // namespace fstore
