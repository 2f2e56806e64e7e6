#pragma once

#include "store/connection.h"
#include "text/spellings.h"

namespace fstore {

/// The case-folding rules for labels, which are those of the analysis `default`.
Casing label_casing(Database db);

/// The spellings of a store's categories.
class CategoryNames : public CategorySpellings {
 public:
  using CategorySpellings::CategorySpellings;

  /// Starts with the stored labels, skipping documents whose label edits await a refresh.
  /// Labels that were edited since the last refresh count only if `with_edited` is set.
  explicit CategoryNames(Connection& db, bool with_edited = false);
};

}  // namespace fstore
