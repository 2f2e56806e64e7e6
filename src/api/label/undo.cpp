#include "api/label/label.h"
#include "api/refit_options.h"
#include "store/refresh.h"
#include "store/renames.h"

namespace fstore {

Undone undo_labels(Store& store) {
  store.start_writing();
  Connection& db = store.db();
  const std::optional<LabelStep> last = last_label_step(db);
  if (!last) fail("there is no change of labels to undo; the view label_history lists the changes");

  const std::size_t documents = undo_label_step(db, *last);
  refresh(db);
  if (last->origin == "rename") {
    // Only a document's first labels are not in the history, so no undo can restore their old name.
    for (const std::string& name : undo_renames(db, last->id))
      note("the documents that were ingested as '{}' since the rename keep that label", name);
    mark_renamed_runs_stale(db);
  }
  return {*last, static_cast<std::int64_t>(documents)};
}

}  // namespace fstore
