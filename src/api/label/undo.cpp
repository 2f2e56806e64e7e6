#include "api/label/label.h"
#include "store/refresh.h"
#include "store/renames.h"

namespace fstore {

Undone undo_labels(Store& store) {
  store.start_writing();
  Connection& db = store.db();
  const std::optional<LabelStep> last = last_label_step(db);
  if (!last) fail("there is no change of labels to undo; the view label_history lists the changes");

  // Only a document's first labels are not in the history, so no undo can restore their old name.
  const std::vector<StringMap> renames = rename_steps(db);
  const std::size_t documents = undo_label_step(db, *last);
  refresh(db);
  if (last->origin == "rename" && !renames.empty()) {
    std::set<std::string> kept;
    for (const auto& [old_name, new_name] : renames.back()) {
      if (!documents_labelled(db, new_name).empty()) kept.insert(new_name);
    }
    for (const std::string& name : kept)
      note("any document that was ingested as '{}' since the rename keeps that label", name);
  }
  return {*last, static_cast<std::int64_t>(documents)};
}

}  // namespace fstore
