#pragma once

#include <functional>
#include <span>
#include <string_view>

// Feature evaluation functions. Each takes four counts of documents: `a` in the category with the
// term, `b` outside it with the term, `c` in it without the term, and `d` outside it without.
// N is their sum. Logarithms are natural, 0·ln 0 is 0, and a zero denominator gives 0.

namespace fstore {

using Measure = std::function<double(double a, double b, double c, double d)>;

struct NamedMeasure {
  std::string_view name;          // for the option `by`
  std::string_view sql_function;  // empty if it needs none
  double (*value)(double a, double b, double c, double d);
  bool slow = false;  // worth caching by its four counts
};

std::span<const NamedMeasure> named_measures();

/// Null if there is none of that name.
const NamedMeasure* find_measure(std::string_view name);

/// Ψ of Raskutti, Ferrá and Kowalczyk: how surprising it is to see something `ci` times in `c`
/// inside a category, against `bi` times in `b` outside. 0 if it is rarer inside.
///   Ψ = ci·ln(ci/c) + bi·ln(bi/b) − (ci+bi)·ln((ci+bi)/(c+b))
double novelty_g2(double ci, double c, double bi, double b);

}  // namespace fstore
