#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/registry.h"
#include "terms/terms.h"

namespace fstore {

/// What a query's WHERE clause asks of the columns `category`, `term`, `length` and `a`.
/// SQLite still checks every row, so these only spare work.
struct Wanted {
  std::optional<std::string> category;
  std::optional<std::string> term;
  Lengths lengths{1, max_ngram_length};
  std::size_t least_a = 0;
  bool selected = false;       // whether only rows with `selected = 1` are wanted
  bool in_term_order = false;  // an order that must be kept, by a function that offers it

  /// The same, for the category that argument `i` names if it is given. Throws if no training
  /// document has that label.
  Wanted or_category_from(const Arguments& arguments, std::size_t i, Session& session) const;

  /// Those of `offered` that are wanted; none if `shortest > longest`.
  Lengths among(Lengths offered) const;
};

class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Moves to the next row, the first at first, and says whether there is one.
  virtual bool next() = 0;
  virtual void column(int index, Result result) = 0;
};

/// A cursor over rows that are made a batch at a time. `refill(rows)` appends some, or perhaps
/// none, and says whether to call it again.
std::unique_ptr<Cursor> batches_of_rows(std::function<bool(std::vector<Row>&)> refill);
std::unique_ptr<Cursor> rows_cursor(std::vector<Row> rows);

/// A table-valued function. Its parameters are hidden columns, so they can be given by name in the
/// WHERE clause too.
struct TableFunction {
  using Open = std::function<std::unique_ptr<Cursor>(const Arguments&, const Wanted&)>;

  TableFunction(Signature signature, std::vector<std::string_view> columns, Open open,
                bool sorts_by_term = false);

  Signature signature;
  std::vector<std::string_view> columns;
  Open open;
  bool sorts_by_term;  // it heeds `in_term_order`, so GROUP BY term need not sort its rows
};

}  // namespace fstore
