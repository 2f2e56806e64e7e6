#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "read/read.h"
#include "store/categories.h"

// The rules of a stored document's labels. A document is in one of three states: it has labels, it
// is an example of no category (`documents.no_category`), or it is not labelled yet.

namespace fstore {

/// An SQL condition on `documents` that holds in the first two states.
constexpr std::string_view is_labelled_sql =
    "(no_category OR id IN (SELECT document_id FROM labels))";

struct Labelling {
  std::set<std::string, std::less<>> categories;
  bool no_category = false;

  bool is_labelled() const { return no_category || !categories.empty(); }
  bool operator==(const Labelling&) const = default;
};

/// The labels that a row gives to a stored document. A flag changes only its own category. The
/// result is not labelled if the row's label is blank.
Labelling labelling_from(const Record& row, const Labelling& stored, CategoryNames& names);

/// Reads and replaces the labels of stored documents.
class LabelEditor {
 public:
  explicit LabelEditor(Connection& db);

  Labelling stored(std::int64_t id);

  /// Writes only what differs, and returns the number of labels removed. The triggers log the
  /// change for `refresh` and for the history.
  std::size_t replace(std::int64_t id, const Labelling& wanted);

 private:
  Statement read_, erase_, insert_, flag_;
};

/// The ids of a category's documents, ascending.
std::vector<std::int64_t> documents_labelled(Connection& db, std::string_view category);

/// The label step of `refresh`. Deletes blank labels and the labels of deleted documents, gives the
/// rest the store's spelling, and clears `no_category` on documents that have a label.
void tidy_labels(Connection& db);

}  // namespace fstore
