#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/labels.h"
#include "base/options.h"
#include "store/sql_text.h"

namespace fstore {

/// A dataset as a query: which documents, and which categories. With neither field set, it is the
/// whole store with its own labels. store/slices.h puts one in force.
struct Slice {
  std::optional<std::string> where;   // an SQL condition; see store/file_columns.h
  std::optional<std::string> target;  // a column or an SQL expression

  OptionList options() {
    return {text_option("where", "SQL", "Use only the documents that meet this condition", where),
            text_option("target", "COLUMN|SQL",
                        "Take the categories from this column or expression", target)};
  }

  bool any() const { return where || target; }

  // These ignore how the SQL is spelt, as `is_same_expression` does.
  bool has_same_where(const Slice& other) const { return is_same_expression(where, other.where); }
  bool has_same_target(const Slice& other) const {
    return is_same_expression(target, other.target);
  }
  bool operator==(const Slice& other) const {
    return has_same_where(other) && has_same_target(other);
  }

  /// This slice, with the fields that it leaves unset taken from `usual`.
  Slice or_else(const Slice& usual) const {
    return {where ? where : usual.where, target ? target : usual.target};
  }
};

/// The documents that a slice holds at one moment.
struct SliceRows {
  struct Document {
    std::int64_t id;
    std::int64_t text_hash;
    std::string split;  // with a target, `unlabelled` for exactly the documents that have no value
  };

  Slice slice;
  std::vector<Document> documents;  // in order of id
  Labels labels;                    // a row for each document; unset if there is no target
};

}  // namespace fstore
