#include "api/training_vectors.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "api/embed.h"
#include "api/select.h"
#include "model/encoder_choice.h"
#include "model/fit_meaning.h"
#include "model/training.h"
#include "store/embeddings.h"
#include "store/slices.h"
#include "store/splits.h"

namespace fstore {

std::shared_ptr<Dataset> unlabelled_for_training(Session& session) {
  const std::shared_ptr<Dataset> offered = session.split(std::string(unlabelled_split));
  boost::unordered_flat_set<std::uint64_t> taken;
  const std::shared_ptr<Dataset> all = session.all_documents();
  for (std::size_t row = 0; row < all->rows(); ++row) {
    if (!std::ranges::binary_search(offered->ids, all->ids[row]))
      taken.insert(all->own_hashes[row].normalised);
  }
  const auto tested =
      session.documents_where("'test' IN (documents.split, documents.awaited_split)");
  for (const TextHashes& text : tested->own_hashes) taken.insert(text.normalised);
  Indices rows = all_rows(offered->rows());
  std::erase_if(rows,
                [&](auto row) { return taken.contains(offered->own_hashes[row].normalised); });
  return subset(offered, std::move(rows));
}

Encoder open_for_store(Store& store, const std::string& name, bool download) {
  Encoder encoder = download ? Encoder::open(name, {.download = true}) : reopen_encoder(name, {});
  require_same_files(store.db(), encoder);
  return encoder;
}

std::optional<Embedder> prepare_vectors(Store& store, const Recipe& recipe, const Slice& slice,
                                        bool download) {
  if (recipe.encoder.empty()) return std::nullopt;
  std::optional<Embedder> embedder;
  std::vector<std::int64_t> ids;
  {
    const InSlice scope(store, slice);
    Catalog catalog = stored_catalog(store);
    catalog.encoder = [&](const std::string& name) {
      return open_for_store(store, name, download);
    };
    const auto training = recipe.categories.added_to(store.session().training());
    // A recipe that cannot work should fail before the long wait.
    require_two_categories(*training);
    completed(recipe, *training, catalog);
    embedder = choose_embedder(recipe, training, catalog);
    for (const auto& documents : {training, store.session().split("test"),
                                  unlabelled_sample(*training, catalog.unlabelled)}) {
      ids.insert(ids.end(), documents->ids.begin(), documents->ids.end());
    }
  }
  std::ranges::sort(ids);
  embed_documents(store, embedder.value().encoder(), ids);
  return embedder;
}

}  // namespace fstore
