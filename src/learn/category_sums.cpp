#include "learn/category_sums.h"

#include "base/parallel.h"

namespace fstore {

namespace {

/// Adds up sparse rows in time that does not depend on the number of columns.
class Accumulator {
 public:
  explicit Accumulator(std::size_t columns) : sums_(columns), used_(columns) {}

  void add(SparseRow row) {
    for (const Entry entry : row) {
      if (used_[entry.column] == 0) columns_.push_back(entry.column);
      used_[entry.column] = 1;
      sums_[entry.column] += entry.value;
    }
  }

  void move_to(std::vector<Entry>& entries) {
    for (const std::uint32_t column : columns_) {
      entries.push_back({column, static_cast<float>(sums_[column])});
      sums_[column] = 0;
      used_[column] = 0;
    }
    columns_.clear();
  }

 private:
  std::vector<double> sums_;
  std::vector<std::uint8_t> used_;
  std::vector<std::uint32_t> columns_;
};

}  // namespace

CategorySums::CategorySums(const Examples& examples) : overall(examples.matrix.columns()) {
  const SparseMatrix& matrix = examples.matrix;
  const std::vector<Indices> members = examples.labels.members();
  std::vector<bool> negative(matrix.columns());
  std::vector<Entry> always_listed;
  for (std::uint32_t row = 0; row < matrix.rows(); ++row) {
    for (const Entry entry : matrix[row]) {
      overall[entry.column] += entry.value;
      if (entry.value >= 0 || negative[entry.column]) continue;
      negative[entry.column] = true;
      always_listed.push_back({entry.column, 0});
    }
  }
  any_negative = !always_listed.empty();

  PerThread<Accumulator> accumulators([&] { return Accumulator(matrix.columns()); });
  inside = SparseMatrix(members.size(), matrix.columns(),
                        [&](std::size_t category, std::vector<Entry>& entries) {
                          Accumulator& sum = accumulators.local();
                          sum.add(always_listed);
                          for (const std::uint32_t row : members[category]) sum.add(matrix[row]);
                          sum.move_to(entries);
                        });
}

}  // namespace fstore
