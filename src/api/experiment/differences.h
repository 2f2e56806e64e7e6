#pragma once

#include <span>
#include <string>
#include <vector>

#include "store/store.h"

// Stored results beside recomputed ones. One processor gives the same bits every time, but another
// may round a logarithm differently, so fractions are compared to a tolerance.

namespace fstore {

class Model;

namespace tolerance {
constexpr double figure = 1e-9;      // a metric, or a cell of an experiment's table
constexpr double term_score = 1e-6;  // some are sums of floats
constexpr double weight = 1e-5;      // and a model's scores
}  // namespace tolerance

/// Whether |a - b| <= tolerance * (1 + |b|).
bool is_near(double a, double b, double tolerance);

/// Some of the rows that make up a result.
struct Aspect {
  std::string_view what;  // for the user
  std::string_view sql;   // takes the result's name, and gives rows in a fixed order
  int keys = 0;           // how many columns, from the first, tell the user which row it is
  double tolerance = tolerance::figure;
};

/// The rows of some aspects, as they were when this was made.
class Snapshot {
 public:
  Snapshot(Connection& db, std::span<const Aspect> aspects, std::string name);

  /// Adds a sentence for each aspect whose rows are now otherwise, naming the first such cell.
  void compare(std::vector<std::string>& differences) const;

 private:
  Table read(const Aspect& aspect) const;

  Connection& db_;
  std::span<const Aspect> aspects_;
  std::string name_;
  std::vector<Table> tables_;
};

/// Adds a sentence if the two models' parts differ by more than rounding.
void compare_weights(const Model& stored, const Model& recomputed, Session& session,
                     std::vector<std::string>& differences);

}  // namespace fstore
