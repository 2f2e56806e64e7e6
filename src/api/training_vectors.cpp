#include "api/training_vectors.h"

#include <algorithm>

#include "api/catalog.h"
#include "api/embed.h"
#include "model/encoder_choice.h"
#include "model/fit_meaning.h"
#include "model/training.h"
#include "store/slices.h"

namespace fstore {

std::optional<Embedder> prepare_vectors(Store& store, const Recipe& recipe, const Slice& slice,
                                        bool download) {
  if (recipe.encoder.empty()) return std::nullopt;
  std::optional<Embedder> embedder;
  std::vector<std::int64_t> ids;
  {
    const InSlice scope(store, slice);
    Catalog catalog = stored_catalog(store);
    if (download) {
      catalog.encoder = [&](const std::string& name) {
        store.commit();  // so that a download keeps no other command waiting
        const Encoder encoder = Encoder::open(name, {.download = true});
        store.start_writing();
        return Embedder(encoder);
      };
    }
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
