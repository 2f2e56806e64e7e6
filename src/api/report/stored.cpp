// The sections that show what other commands have stored.

#include "api/report/sections.h"

namespace fstore::report {

json drift_section(const Subject& subject) {
  json checks = subject.rows_of("drift_checks");
  if (checks.empty()) return {};
  json points = json::array();
  for (std::size_t i = 0; i < checks.size(); ++i) {
    json& check = checks[i];
    check["number"] = check["checks"].get<std::size_t>() - i;
    points.push_back({check["number"], check["expected_accuracy"], "Expected"});
    points.push_back({check["number"], check["usual_accuracy"], "Usual"});
  }
  const std::map<std::string, Value> latest{{":check", checks[0]["check_id"].get<std::int64_t>()}};
  json shares = subject.rows_of("drift_shares", latest);
  for (json& share : shares) share["category"] = subject.category(share["category"]);
  json data{{"latest", checks[0]},
            {"groups", subject.rows_of("drift_groups", latest)},
            {"shares", shares},
            {"terms", {"drift"}}};
  if (checks.size() == 1) return data;
  data["history"] = {{"rows", checks},
                     {"total", checks[0]["checks"]},
                     {"cut", cut_note(checks.size(), checks[0]["checks"], "checks")},
                     {"chart",
                      {{"kind", "line"},
                       {"x", "Check"},
                       {"y", "Accuracy"},
                       {"x_counts", true},
                       {"y_percent", true},
                       {"points", points}}}};
  return data;
}

json learning_section(const Subject& subject) {
  const json rows = subject.rows_of("learning_curve");
  if (rows.size() < 2) return {};
  json points = json::array();
  for (const json& row : rows) {
    points.push_back({row["documents"], row["micro_f1"], "Micro-F1"});
    points.push_back({row["documents"], row["macro_f1"], "Macro-F1"});
  }
  const json& last = rows.back();
  return {{"rows", rows},
          {"half", rows[rows.size() - 2]},
          {"whole", last},
          {"rising", last["trend"] == "rising"},
          {"flat", last["trend"] == "flat"},
          {"unclear", last["trend"] == "unclear"},
          {"chart",
           {{"kind", "line"},
            {"x", "Training texts"},
            {"y", "F1"},
            {"x_from_zero", true},
            {"points", points}}},
          {"terms", {"precision", "recall", "f1", "micro-f1", "macro-f1"}}};
}

json experiments_section(const Subject& subject) {
  const json experiments = subject.rows_of("experiments");
  return experiments.empty() ? json() : json{{"experiments", experiments}};
}

}  // namespace fstore::report
