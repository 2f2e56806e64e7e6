#pragma once

#include "read/options.h"
#include "store/label_history.h"
#include "store/store.h"

// Changing the labels of stored documents. Each function makes one step of the view
// `label_history`.

namespace fstore {

struct LabelFileOptions {
  ReadOptions read;
  std::string prefix;    // that the documents were ingested with
  bool dry_run = false;  // report what would change, then roll back

  OptionList options();
};

struct LabelCounts {
  std::int64_t labelled = 0;  // documents that had no label
  std::int64_t changed = 0;
  std::int64_t unchanged = 0;
  std::int64_t skipped = 0;  // rows with a blank label or of a removed document
  std::int64_t train = 0;    // where the `labelled` documents went
  std::int64_t test = 0;
  std::vector<std::string> new_categories;

  /// Counts a document under `labelled`, and under its split. Call it after `refresh`.
  void count_labelled(Connection& db, std::int64_t id);
};

/// Gives stored documents the labels of files that have an id and a label in each row, and changes
/// nothing else. Throws if a labelled row matches no document, or several.
LabelCounts label_from_files(Store& store, const std::vector<std::string>& paths,
                             const LabelFileOptions& options = {});

struct Rename {
  std::string old_name;
  std::string new_name;
};

struct Renamed : Rename {
  std::int64_t documents;
  bool merged;  // whether the new name has other documents too
};

/// Renames categories all at once, and merges those that get the same name. Later files follow it.
std::vector<Renamed> rename_categories(Store& store, const std::vector<Rename>& renames);

struct Undone : LabelStep {
  std::int64_t documents;
};

/// Takes back the last step that has not been undone. Throws if there is none.
Undone undo_labels(Store& store);

}  // namespace fstore
