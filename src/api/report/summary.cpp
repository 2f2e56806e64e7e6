// The opening: how often the model is right, where it is weakest, and how much it can do alone.

#include "evaluate/summary.h"

#include <algorithm>
#include <cmath>

#include "api/evaluate.h"
#include "api/report/sections.h"
#include "base/strings.h"
#include "model/routing.h"

namespace fstore::report {

namespace {

constexpr std::size_t weakest_shown = 5;
constexpr std::size_t few_texts = 10;  // in a category, to judge it by

json how_often_right(const Evaluation& evaluation) {
  const Metrics& metrics = evaluation.metrics;
  const Summary summary = summarise(metrics, evaluation.documents);
  const Interval interval = wilson_interval(metrics.accuracy, evaluation.documents);
  const std::string kind = evaluation.split == "test"    ? "test text"
                           : evaluation.basis != "model" ? "held-out training text"
                                                         : "text";
  std::size_t given = 0;
  for (const CategoryMetrics& own : metrics.categories) given += own.tp + own.fp;
  return {{"texts", counted(evaluation.documents, kind)},
          {"blank", unless_zero(evaluation.documents - std::min(given, evaluation.documents))},
          {"other_split", kind == "text" ? json(evaluation.split) : json()},
          {"right", std::llround(metrics.accuracy * evaluation.documents)},
          {"accuracy", metrics.accuracy},
          {"low", interval.low},
          {"high", interval.high},
          {"precision", metrics.micro_precision},
          {"recall", metrics.micro_recall},
          {"commonest", evaluation.truth.categories[summary.commonest]},
          {"baseline",
           share_of(metrics.categories[summary.commonest].positives, evaluation.documents)}};
}

/// The given categories as they are listed, lowest F1 first, without those that have no mistake.
json weakest_of(const Subject& subject, Indices categories, std::size_t most) {
  const Evaluation& evaluation = *subject.evaluation;
  const std::vector<CategoryMetrics>& all = evaluation.metrics.categories;
  std::erase_if(categories, [&](std::uint32_t c) { return all[c].fp + all[c].fn == 0; });
  std::ranges::stable_sort(categories, {}, [&](std::uint32_t c) {
    return std::pair(all[c].f1, -static_cast<double>(all[c].positives));
  });
  categories.resize(std::min(categories.size(), most));

  const auto confusions = subject.model ? confusions_of(evaluation) : std::vector<Confusion>();
  json weakest = json::array();
  for (const std::uint32_t c : categories) {
    const std::string& name = evaluation.truth.categories[c];
    const auto usual = std::ranges::find(confusions, name, &Confusion::category);
    const bool has_usual = usual != confusions.end() && usual->predicted && usual->documents > 1;
    weakest.push_back({{"category", subject.category(name)},
                       {"found", all[c].tp},
                       {"texts", counted(all[c].positives, "text")},
                       {"recall", all[c].recall},
                       {"wrong", all[c].fp == 0 ? json() : json(counted(all[c].fp, "other text"))},
                       {"taken_for", has_usual ? json(*usual->predicted) : json()},
                       {"times", has_usual ? usual->documents : 0}});
  }
  return weakest;
}

/// Categories with few texts are listed apart. Their scores swing so widely that they would fill
/// the list, and hide a large category that is really weak.
void add_weakest(const Subject& subject, json& data) {
  const Evaluation& evaluation = *subject.evaluation;
  const std::vector<CategoryMetrics>& all = evaluation.metrics.categories;
  Indices large;
  Indices small;
  for (std::uint32_t c = 0; c < all.size(); ++c) {
    if (all[c].positives != 0) (all[c].positives < few_texts ? small : large).push_back(c);
  }
  const auto some = [](std::size_t count) {
    return count == 0 ? json() : json(counted(count, "category has", "categories have"));
  };
  // Among few categories, the better half is not called weakest.
  data["weakest"] = weakest_of(subject, large, std::min(weakest_shown, (large.size() + 1) / 2));
  data["weakest_small"] = weakest_of(subject, small, 3);
  data["flawless"] = evaluation.metrics.accuracy == 1;
  data["small"] = some(small.size());
  data["untested"] = some(all.size() - large.size() - small.size());
  std::vector<std::string> never_given;
  for (const std::uint32_t c : summarise(evaluation.metrics, evaluation.documents).never_predicted)
    never_given.push_back(evaluation.truth.categories[c]);
  data["never_given"] = never_given.empty() ? json() : json(some_of(never_given, 6));
}

json routing_rows(const Model& model, const Evaluation& evaluation) {
  constexpr double asked[] = {0.9, 0.95, 0.99};
  json rows = json::array();
  for (const Routing& routing : route(model, evaluation, asked)) {
    const double reached = ratio(routing.right, routing.labels);
    const double least = routing.labels == 0 ? 0 : wilson_interval(reached, routing.labels).low;
    // A shortfall must not be rounded up to the precision that was asked for.
    rows.push_back(
        {{"asked", std::lround(100 * routing.asked)},
         {"routed", unless_zero(routing.documents)},
         {"texts", evaluation.documents},
         {"share", share_of(routing.documents, evaluation.documents)},
         {"labels", routing.labels},
         {"right", routing.right},
         {"reached", reached < routing.asked ? std::min(reached, routing.asked - 0.001) : reached},
         {"falls_short", reached < routing.asked},
         {"least", reached >= routing.asked && least < routing.asked ? json(least) : json()},
         {"found", share_of(routing.right, evaluation.truth.of_row.items.size())},
         {"reachable", model.decision().can_reach(routing.asked)}});
  }
  return rows;
}

}  // namespace

json summary_section(const Subject& subject) {
  json data{{"cautions", subject.cautions}, {"unscored", subject.unscored}};
  if (const json checks = subject.rows_of("drift_checks"); !checks.empty())
    data["check"] = checks[0];
  if (!subject.evaluation) return data;
  data["figures"] = how_often_right(*subject.evaluation);
  add_weakest(subject, data);
  data["routing"] = subject.model ? routing_rows(*subject.model, *subject.evaluation) : json();
  data["terms"] = {subject.evaluation->basis == "model" || subject.evaluation->split == "test"
                       ? "test"
                       : "held-out"};
  if (subject.model) data["terms"].push_back("precision");
  return data;
}

}  // namespace fstore::report
