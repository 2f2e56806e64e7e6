#pragma once

#include <optional>
#include <string>
#include <vector>

#include "read/read.h"
#include "store/documents.h"
#include "store/removals.h"

namespace fstore {

/// Finds the stored document that a row of a sheet is about. A spreadsheet may have turned the id
/// 007 into 7, a long id into 1.23457E+17, or 3-1 into a date, so the row's text and a batch's
/// column `document_id` serve as witnesses.
class RowMatcher {
 public:
  RowMatcher(Connection& db, std::string prefix);

  /// Nothing if the document was removed. Throws if no document fits, or several do.
  std::optional<std::int64_t> find(const Record& row);

  /// Call it after the last row. Throws if most rows had other texts than their documents, as in a
  /// sheet from another store.
  void finish() const;

 private:
  using Ids = std::vector<std::int64_t>;

  Ids candidates(const Record& row);
  std::optional<std::int64_t> named_by_batch(const Record& row);
  Ids with_document_id(const Record& row);
  bool has_text_of(const Record& row, std::int64_t id);
  Ids with_number(std::string_view id);
  void compare_texts(const Record& row, std::int64_t id);

  Connection& db_;
  std::string prefix_;
  ColumnNames remembered_;
  DocumentReader documents_;
  Removals removals_;
  Statement by_key_;
  Statement by_text_;
  Statement has_text_;
  std::optional<std::vector<std::pair<long double, std::int64_t>>> numbers_;  // keys, sorted
  std::size_t removed_ = 0;
  std::size_t altered_ids_ = 0;
  std::size_t numbered_ = 0;  // rows whose document_id is not their key
  std::size_t texts_ = 0;
  std::size_t other_texts_ = 0;
  std::string first_other_text_;  // its place
};

}  // namespace fstore
