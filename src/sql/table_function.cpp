#include "sql/table_function.h"

#include <algorithm>

namespace fstore {

namespace {

class BatchCursor : public Cursor {
 public:
  explicit BatchCursor(std::function<bool(std::vector<Row>&)> refill)
      : refill_(std::move(refill)) {}

  bool next() override {
    for (++at_; at_ >= rows_.size() && more_; at_ = 0) {
      rows_.clear();
      more_ = refill_(rows_);
    }
    return at_ < rows_.size();
  }

  void column(int index, Result result) override { result.value(rows_[at_][index]); }

 private:
  std::function<bool(std::vector<Row>&)> refill_;
  std::vector<Row> rows_;
  std::size_t at_ = 0;
  bool more_ = true;
};

}  // namespace

TableFunction::TableFunction(Signature signature, std::vector<std::string_view> columns, Open open,
                             bool sorts_by_term)
    : signature(std::move(signature)),
      columns(std::move(columns)),
      open(std::move(open)),
      sorts_by_term(sorts_by_term) {}

Wanted Wanted::or_category_from(const Arguments& arguments, std::size_t i, Session& session) const {
  if (!arguments.given(i)) return *this;
  const std::vector<std::string>& categories = session.counted()->labels.categories;
  Wanted wanted = *this;
  wanted.category = categories[find_category(categories, arguments.text(i))];
  return wanted;
}

Lengths Wanted::among(Lengths offered) const {
  Lengths both{std::max(offered.shortest, lengths.shortest),
               std::min(offered.longest, lengths.longest)};
  if (!term) return both;
  const std::size_t length = term_length(*term);
  return both.contains(length) ? Lengths{length, length} : Lengths{1, 0};
}

std::unique_ptr<Cursor> batches_of_rows(std::function<bool(std::vector<Row>&)> refill) {
  return std::make_unique<BatchCursor>(std::move(refill));
}

std::unique_ptr<Cursor> rows_cursor(std::vector<Row> rows) {
  return batches_of_rows([all = std::move(rows)](std::vector<Row>& batch) mutable {
    batch = std::move(all);
    return false;
  });
}

}  // namespace fstore
