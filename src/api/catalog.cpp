#include "api/catalog.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "api/select.h"
#include "store/embeddings.h"
#include "store/splits.h"

namespace fstore {

namespace {

/// Leaves out those that a file put in the test split, and copies of a text in another split.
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

/// If its folder has moved, a model still records the old name, and so comes out the same.
Embedder recorded_encoder(Database db, const std::string& name) {
  const std::string present = present_name_of_encoder(db, name);
  const Encoder encoder = reopen_encoder(present, {});
  require_same_files(db, encoder);
  return Embedder(encoder, present == name ? encoder.name() : name);
}

Catalog catalog_of(Store& store, bool in_fold) {
  return {
      .analysis =
          [&store](const std::string& name) { return store.session().analysis(name).analysis; },
      .feature_set =
          [&store, in_fold](const std::string& name, const std::shared_ptr<Dataset>& training) {
            return feature_set_block(store, name, training, in_fold);
          },
      .encoder = [&store](const std::string& name) { return recorded_encoder(store.db(), name); },
      .unlabelled = [&store] { return unlabelled_for_training(store.session()); }};
}

}  // namespace

Catalog stored_catalog(Store& store) { return catalog_of(store, false); }
Catalog fold_catalog(Store& store) { return catalog_of(store, true); }

}  // namespace fstore
