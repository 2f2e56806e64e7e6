#pragma once

#include "store/documents.h"
#include "store/runs.h"
#include "store/slice.h"
#include "store/store.h"

// Putting a slice in force, and the tables `slices` and `slice_documents`. The tables hold the rows
// of each slice that a run or an audit uses. Views read a model's truth from them, and a run goes
// stale exactly when its rows change.

namespace fstore {

/// While this lives, the datasets of the store's Session are those of the slice: its documents, its
/// splits and its categories. Scopes may nest, and an empty slice is the whole store again.
///
///   const InSlice scope(store, slice_of(store.db(), model_kind, name));
///   store.session().split("test");  // the documents that the model is tested on, with its truth
class InSlice {
 public:
  /// Throws if the SQL is invalid, if no document meets the condition, or if none that does has a
  /// value in the target. See `read_as_labels` for `spellings`.
  InSlice(Store& store, const Slice& slice, const std::vector<std::string>& spellings = {});

  /// Puts these very rows in force, even if there are none.
  InSlice(std::shared_ptr<const SliceRows> rows, Store& store);
  ~InSlice();
  InSlice(const InSlice&) = delete;
  InSlice& operator=(const InSlice&) = delete;

  /// Says how many documents are left out for having no value in the target.
  void note_missing_values() const;

  /// Stores the slice's rows, and returns its id, or nullopt for the whole store. A run or an audit
  /// that uses the slice must be stored next. Needs a write transaction.
  std::optional<std::int64_t> save() const;

 private:
  Store& store_;
  std::shared_ptr<const SliceRows> rows_;  // null for the whole store
  std::shared_ptr<const SliceRows> outer_;
};

/// The input of a run that was fitted on a split, or on "*", of a saved slice or the whole store.
RunInput split_input(std::optional<std::int64_t> slice_id, std::string split);

/// The slice that a feature set or a model was made with. Empty if there is no such run.
Slice slice_of(Connection& db, const NamedKind& kind, std::string_view name);

/// A SELECT of the ids of a run's documents, other than those that are `unlabelled` in its slice.
std::string labelled_ids_sql(Connection& db, const StringMap& run_options);

/// Every document of the slice in force that has a category or is an example of none.
std::shared_ptr<Dataset> labelled_documents(Session& session);

/// The documents of the slice in force that a choice names. Its split is one of the slice's.
std::shared_ptr<Dataset> documents_by_choice(Session& session, const DocumentChoice& choice);

struct ChangedDocuments {
  std::vector<std::int64_t> ids;  // some may have been deleted
  bool have_same_meta = false;
};

/// The documents in the table `edits`, with the copies of their old texts, if those can be found.
std::optional<ChangedDocuments> edited_documents(Connection& db);

/// Brings every stored slice up to date, and marks as stale what was made from rows that have
/// changed. Where it can, it reads only the `changed` documents. A slice whose SQL no longer runs
/// has no rows.
void refresh_slices(Connection& db, const std::optional<ChangedDocuments>& changed = {});
void delete_unused_slices(Connection& db);

/// Whether the run's rows have changed in a way that no refresh would notice, such as by an edit of
/// a user's own table.
bool has_outdated_slice(Connection& db, const NamedKind& kind, std::string_view name);

}  // namespace fstore
