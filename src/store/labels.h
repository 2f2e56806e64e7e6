#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "store/connection.h"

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

Labelling stored_labelling(Connection& db, std::int64_t id);

/// Writes only what differs, and returns the number of labels removed. The triggers log the change
/// for `refresh`.
std::size_t relabel(Connection& db, std::int64_t id, const Labelling& wanted);

/// The label step of `refresh`. Deletes blank labels and the labels of deleted documents, gives the
/// rest the store's spelling, and clears `no_category` on documents that have a label.
void tidy_labels(Connection& db);

}  // namespace fstore
