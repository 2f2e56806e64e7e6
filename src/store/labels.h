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

/// Writes only what differs, and returns the number of labels that it took away. The triggers log
/// the change for `refresh`.
std::size_t relabel(Connection& db, std::int64_t id, const Labelling& wanted);

/// The part of `refresh` that concerns labels. It deletes blank labels and those of deleted
/// documents, spells the rest as the store does, and lets a label overrule `no_category`.
void tidy_labels(Connection& db);

}  // namespace fstore
