#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/registry.h"
#include "terms/terms.h"

namespace fstore {

/// The WHERE constraints on the columns `category`, `term`, `length` and `a`, pushed down to the
/// function. SQLite still checks every row, so they are only an optimisation.
struct Wanted {
  std::optional<std::string> category;
  std::optional<std::string> term;
  Lengths lengths{1, max_ngram_length};
  std::size_t least_a = 0;
  bool selected = false;       // whether only rows with `selected = 1` are wanted
  bool in_term_order = false;  // binding: rows must be sorted by term (see `sorts_by_term`)

  /// Returns a copy restricted to the category in argument `i`, if that is given. Throws if no
  /// training document has that label.
  Wanted or_category_from(const Arguments& arguments, std::size_t i, Session& session) const;

  /// The lengths in `offered` that meet the constraints. Empty if `shortest > longest`.
  Lengths among(Lengths offered) const;
};

class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Moves to the next row, or to the first row on the first call. Returns false at the end.
  virtual bool next() = 0;
  virtual void column(int index, Result result) = 0;
};

/// A cursor over rows that are made a batch at a time. `refill(rows)` appends zero or more rows,
/// and returns whether to call it again.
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
  bool sorts_by_term;  // honours `in_term_order`, so GROUP BY term needs no sort
};

}  // namespace fstore
