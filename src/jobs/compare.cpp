#include "evaluate/significance.h"
#include "jobs/evaluation.h"
#include "jobs/verb.h"
#include "store/runs.h"

namespace fstore {

namespace {

/// Over the categories that have a document in the split.
std::optional<TTest> test_categories(const Metrics& a, const Metrics& b,
                                     double CategoryMetrics::*figure) {
  std::vector<double> of_a;
  std::vector<double> of_b;
  for (std::size_t i = 0; i < a.categories.size(); ++i) {
    if (a.categories[i].positives == 0) continue;
    of_a.push_back(a.categories[i].*figure);
    of_b.push_back(b.categories[i].*figure);
  }
  return paired_t_test(of_b, of_a);
}

void compare(Job& job) {
  const auto score = [&](const std::string& name) {
    return score_split(job, name, run_options(job.db(), model_kind, name));
  };
  const Evaluation a = score(job.arguments[0]);
  const Evaluation b = score(job.arguments[1]);
  if (a.truth.categories != b.truth.categories || a.ids != b.ids) {
    fail("the two models have different categories; train both on the same documents");
  }
  job.rows.begin({"metric", "a", "b", "difference", "relative_gain", "t", "p", "low", "high"});
  const auto add = [&](const std::string& metric, double Metrics::*figure,
                       double CategoryMetrics::*by_category, std::optional<Interval> interval) {
    const double before = a.metrics.*figure;
    const double after = b.metrics.*figure;
    const std::optional<TTest> test = test_categories(a.metrics, b.metrics, by_category);
    job.rows.add({metric, before, after, after - before, relative_gain(before, after),
                  test ? test->t : Value(), test ? test->p : Value(),
                  interval ? interval->low : Value(), interval ? interval->high : Value()});
  };
  add("micro_f1", &Metrics::micro_f1, &CategoryMetrics::f1,
      micro_f1_difference_interval(document_counts(b.assigned, b.truth),
                                   document_counts(a.assigned, a.truth), {seed_of(job.options)}));
  add("macro_f1", &Metrics::macro_f1, &CategoryMetrics::f1, {});
  add("micro_breakeven", &Metrics::micro_breakeven, &CategoryMetrics::breakeven, {});
}

}  // namespace

Verb compare_verb() {
  return {"compare",
          "Test whether model B is better than model A",
          "fstore compare news.db default bayes",
          {{"A", "The model to beat"}, {"B", "The other model"}},
          {option::evaluated_split, option::seed},
          compare};
}

}  // namespace fstore
