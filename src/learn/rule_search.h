#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "features/sparse_matrix.h"

namespace fstore {

/// A bit per training document.
using RowSet = boost::dynamic_bitset<>;

struct Condition {
  std::uint32_t feature;
  std::uint32_t present;  // 0 or 1; this wide so that it is stored without padding
};

using Conjunction = std::vector<Condition>;

/// Finds the conditions that tell some training documents from others. One per thread.
class RuleSearch {
 public:
  /// `postings` is `matrix.transposed()`. Both must outlive the search.
  RuleSearch(const SparseMatrix& matrix, const Ragged<Entry>& postings);

  /// Removes the rows that fail the condition.
  void narrow(RowSet& rows, Condition condition) const;

  /// The rows that meet every condition.
  RowSet matching(const Conjunction& rule) const;

  /// Greedily adds the condition of highest gain until no negative is covered or nothing helps. The
  /// rule covers at least `support` positives, and starts with a present feature.
  Conjunction grow(Conjunction rule, RowSet positives, RowSet negatives, std::size_t support);

 private:
  /// The document frequency of each feature within a set of rows.
  struct Tally {
    void recount(const SparseMatrix& matrix, const RowSet& rows);

    std::vector<std::uint32_t> counts;
    std::vector<std::uint32_t> features;  // those with a count
  };

  std::optional<Condition> first_condition(const RowSet& positives, const RowSet& negatives,
                                           std::size_t support);
  std::optional<Condition> next_condition(const RowSet& positives, const RowSet& negatives,
                                          std::size_t support);

  const SparseMatrix& matrix_;
  const Ragged<Entry>& postings_;
  Tally in_positives_;
  Tally in_negatives_;
};

}  // namespace fstore
