// Every model's figures, and curves for the models that can be compared on the same texts.

#include <algorithm>
#include <array>
#include <cmath>

#include "api/evaluate.h"
#include "api/label/renamed_model.h"
#include "api/report/sections.h"
#include "model/routing.h"
#include "store/runs.h"

namespace fstore::report {

namespace {

double four_places(double value) { return std::round(value * 1e4) / 1e4; }

/// The share of texts that get a label, against the precision reached, for each precision that
/// `predict --precision` could be asked for.
void add_routing_points(const std::string& name, const Model& model, const Evaluation& evaluation,
                        json& points) {
  std::vector<double> asked{0, 0.1, 0.2, 0.3, 0.4, 0.995};
  for (int hundredths = 50; hundredths < 100; ++hundredths) asked.push_back(hundredths / 100.0);
  for (const Routing& routing : route(model, evaluation, asked)) {
    if (routing.labels == 0) continue;
    points.push_back({four_places(ratio(routing.documents, evaluation.documents)),
                      four_places(ratio(routing.right, routing.labels)), name});
  }
}

/// The mean probability of the best label against the share of those labels that are right, for
/// each tenth of the range of probabilities that has enough texts.
void add_calibration_points(const std::string& name, const Model& model,
                            const Evaluation& evaluation, json& points) {
  constexpr double fewest_texts = 5;
  struct Bin {
    double texts, probabilities, right;
  };
  std::array<Bin, 10> bins{};
  for (std::size_t row = 0; row < evaluation.documents; ++row) {
    const Verdict best = model.decision().verdicts(evaluation.scores, row, 1).at(0);
    Bin& bin = bins[std::min<std::size_t>(bins.size() * best.probability, bins.size() - 1)];
    bin.texts += 1;
    bin.probabilities += best.probability;
    bin.right += evaluation.truth.has(row, best.category) ? 1 : 0;
  }
  for (const Bin& bin : bins) {
    if (bin.texts < fewest_texts) continue;
    points.push_back(
        {four_places(bin.probabilities / bin.texts), four_places(bin.right / bin.texts), name});
  }
}

void add_curves(const Subject& subject, json& data) {
  json routing = json::array();
  json calibration = json::array();
  const auto add = [&](const std::string& name, const Model& model, const Evaluation& evaluation) {
    add_routing_points(name, model, evaluation, routing);
    add_calibration_points(name, model, evaluation, calibration);
  };
  add(*subject.name, *subject.model, *subject.evaluation);
  for (const json& rival : subject.rows_of("curve_models")) {
    if (renamed_categories(subject.store.db(), rival["model"])) continue;
    const std::shared_ptr<Model> model =
        subject.store.session().model(rival["model"].get<std::string>());
    add(rival["model"], *model,
        evaluate_model(*model, Assign::natural,
                       subject.store.session().documents(subject.evaluation->ids)));
  }
  const auto chart = [](const char* x, const char* y, const json& points, const char* style) {
    return points.empty() ? json()
                          : json{{"chart",
                                  {{"kind", "line"},
                                   {"x", x},
                                   {"y", y},
                                   {"points", points},
                                   {"x_percent", true},
                                   {"y_percent", true},
                                   {style, true}}}};
  };
  data["routing"] = chart("Share of texts labelled", "Precision reached", routing, "x_whole");
  data["calibration"] =
      chart("Probability of the best label", "Share right", calibration, "diagonal");
}

}  // namespace

json models_section(const Subject& subject) {
  json data{
      {"rows", subject.rows_of("models", {{":stale_models", stale_models(subject.store.db())}})},
      {"narrowed", subject.options.slice.any()},
      {"terms",
       {"accuracy", "precision", "recall", "f1", "micro-f1", "macro-f1", "break-even", "feature"}}};
  const auto is_unscored = [](const json& row) { return row["split"].is_null(); };
  if (!subject.model && std::all_of(data["rows"].begin(), data["rows"].end(), is_unscored))
    return {};
  if (subject.model) add_curves(subject, data);
  return data;
}

}  // namespace fstore::report
