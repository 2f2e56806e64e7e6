#pragma once

#include <span>
#include <string>
#include <vector>

#include "store/store.h"

// Compares stored results with recomputed ones. Results are bit-identical on one processor, but
// another may round a logarithm differently, so floating-point values are compared to a tolerance.

namespace fstore {

class Model;

namespace tolerance {
constexpr double figure = 1e-9;      // a metric, or a cell of an experiment's table
constexpr double term_score = 1e-6;  // some are sums of floats
constexpr double weight = 1e-5;      // also used for a model's scores
}  // namespace tolerance

/// Whether |a - b| <= tolerance * (1 + |b|).
bool is_near(double a, double b, double tolerance);

/// A query that reads one part of a stored result, for comparison.
struct Aspect {
  std::string_view what;  // names the part in messages
  std::string_view sql;   // takes the result's name, and gives rows in a fixed order
  int keys = 0;           // how many leading columns identify a row in messages
  double tolerance = tolerance::figure;
};

/// The rows of some aspects, captured at construction.
class Snapshot {
 public:
  Snapshot(Connection& db, std::span<const Aspect> aspects, std::string name);

  /// Adds a message for each aspect whose rows have changed, naming the first cell that differs.
  void compare(std::vector<std::string>& differences) const;

 private:
  Table read(const Aspect& aspect) const;

  Connection& db_;
  std::span<const Aspect> aspects_;
  std::string name_;
  std::vector<Table> tables_;
};

/// Adds a message if the two models' arrays differ by more than rounding.
void compare_weights(const Model& stored, const Model& recomputed, Session& session,
                     std::vector<std::string>& differences);

}  // namespace fstore
