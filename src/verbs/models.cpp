#include "store/models.h"
#include "api/audit/audit.h"
#include "api/cross_validate.h"
#include "api/evaluate.h"
#include "api/groups.h"
#include "api/retrain.h"
#include "api/sql.h"
#include "evaluate/summary.h"
#include "store/evaluations.h"
#include "store/folds.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

/// Sends the few metrics that a person should read first, each with an explanation.
void send_summary(const std::string& model, const Evaluation& evaluation, const Summary& summary,
                  const std::vector<std::string>& never_predicted, RowSink& rows) {
  const Metrics& metrics = evaluation.metrics;
  const std::vector<std::string>& names = evaluation.truth.categories;
  const CategoryMetrics& weakest = metrics.categories[summary.weakest];
  const auto add = [&](const char* name, const std::string& value) { rows.add({name, value}); };
  rows.begin({"model", model});
  add("split", evaluation.split);
  add("documents", std::to_string(evaluation.documents));
  add("micro_f1",
      fmt::format("{:.4f}  95% interval {:.3f} to {:.3f}; always guessing '{}' would score {:.3f}",
                  metrics.micro_f1, summary.micro_f1.low, summary.micro_f1.high,
                  names[summary.commonest], summary.baseline_micro_f1));
  add("macro_f1",
      fmt::format("{:.4f}  every category counts equally; that guess would score {:.3f}",
                  metrics.macro_f1, summary.baseline_macro_f1));
  add("accuracy",
      fmt::format("{:.4f}  the share of documents given exactly their labels", metrics.accuracy));
  add("lowest_f1",
      fmt::format("{:.4f}  '{}', with {} of its {} found", weakest.f1, names[summary.weakest],
                  weakest.tp, counted(weakest.positives, "document")));
  if (!never_predicted.empty()) add("never_predicted", some_of(never_predicted, 6));
}

/// Sends every metric, followed by the summary's values.
void send_figures(Invocation& call, const std::string& model, const Evaluation& evaluation,
                  bool briefly, const CrossValidation* folds = nullptr) {
  Table table = metrics_table(model, evaluation);
  call.figure = {.x = "model", .y = "micro_f1+macro_f1+accuracy"};
  if (evaluation.documents == 0) {
    if (!briefly) return table.send_to(call.rows);
    call.rows.begin({"model", model});
    return call.rows.add({"accuracy", "unknown"});
  }
  const Summary summary = summarise(evaluation.metrics, evaluation.documents);
  std::vector<std::string> never_predicted;
  for (const std::uint32_t category : summary.never_predicted)
    never_predicted.push_back(evaluation.truth.categories[category]);
  if (briefly) return send_summary(model, evaluation, summary, never_predicted, call.rows);
  table.columns.insert(table.columns.end(),
                       {"micro_f1_low", "micro_f1_high", "baseline_micro_f1", "never_predicted"});
  table.rows[0].insert(table.rows[0].end(), {summary.micro_f1.low, summary.micro_f1.high,
                                             summary.baseline_micro_f1, never_predicted});
  for (const auto& [name, member] : named_metrics) {
    if (folds == nullptr || !is_one_of(name, "micro_f1 macro_f1 accuracy")) continue;
    const auto [mean, deviation] = variation_of(folds->values(member));
    table.columns.insert(table.columns.end(),
                         {fmt::format("{}_mean", name), fmt::format("{}_sd", name)});
    table.rows[0].insert(table.rows[0].end(), {mean, deviation});
  }
  table.send_to(call.rows);
}

/// For a person, sends the main metrics only, and ends with their mean and deviation.
void send_folds(Invocation& call, const CrossValidation& result) {
  call.figure = {.x = "fold", .y = "micro_f1", .series = "repeat"};
  if (!call.for_reading) return fold_table(result).send_to(call.rows);
  constexpr auto shown = std::span(named_metrics).first(4);
  Table table = fold_table(result);
  const std::size_t first_metric = table.columns.size() - std::size(named_metrics);
  table.columns.resize(first_metric + shown.size());
  for (Row& row : table.rows) row.resize(table.columns.size());
  for (const auto& [label, figure] :
       {std::pair("mean", &Variation::mean), {"sd", &Variation::deviation}}) {
    Row row(first_metric);
    row[1] = label;
    for (const NamedMetric& metric : shown)
      row.emplace_back(variation_of(result.values(metric.member)).*figure);
    table.add(std::move(row));
  }
  table.send_to(call.rows);
}

void run_train(Invocation& call, const TrainOptions& options) {
  TrainOptions asked = options;
  asked.download = true;
  const TrainResult result = train(call.store, asked);
  if (call.for_reading) suggest_encoder(call.store, options.recipe, *result.model);
  send_figures(call, options.name, result.evaluation, call.for_reading);
}

void run_retrain(Invocation& call, const RetrainOptions& options) {
  const std::vector<Refitted> made = retrain(call.store, options);
  call.rows.begin({"kind", "name", "micro_f1"});
  for (const auto& [kind, name, test] : made)
    call.rows.add({kind, name, test ? test->metrics.micro_f1 : Value()});
}

void draw_confusions(Invocation& call, std::vector<Confusion> largest_first) {
  constexpr std::size_t most_bars = 30;
  if (largest_first.size() > most_bars) {
    note("drew the largest {} of {} confusions", most_bars, largest_first.size());
    largest_first.resize(most_bars);
  }
  call.figure = {.x = "confusion", .y = "documents", .x_title = "category → predicted"};
  call.rows.begin({"confusion", "documents"});
  for (const auto& [category, predicted, documents, rows] : largest_first)
    call.rows.add(
        {fmt::format("{} → {}", category.value_or("[]"), predicted.value_or("[]")), documents});
}

void run_eval(Invocation& call, const EvaluateOptions& options) {
  if (options.group) {
    call.figure = {.kind = "bar",
                   .x = "value",
                   .y = "micro_f1",
                   .low = "micro_f1_low",
                   .high = "micro_f1_high",
                   .x_title = *options.group};
    return evaluate_groups(call.store, options).table().send_to(call.rows);
  }
  const std::string model = model_named(call.store.db(), options.model);
  if (options.folds && !options.per_category && !options.confusions) {
    const CrossValidation result = cross_validate(call.store, options);
    return options.per_fold ? send_folds(call, result)
                            : send_figures(call, model, result.pooled, false, &result);
  }
  const Evaluation evaluation = evaluate(call.store, options);
  if (!options.confusions) {
    call.figure = {.x = "category", .y = "f1"};
    return options.per_category ? category_metrics_table(model, evaluation).send_to(call.rows)
                                : send_figures(call, model, evaluation, false);
  }
  if (call.for_drawing) return draw_confusions(call, confusions_of(evaluation));
  call.rows.begin({"category", "predicted", "documents"});
  for (const auto& [category, predicted, documents, rows] : confusions_of(evaluation))
    call.rows.add({or_null(category), or_null(predicted), documents});
}

void run_compare(Invocation& call, const CompareOptions& options) {
  const std::vector<Comparison> rows =
      compare(call.store, call.arguments[0], call.arguments[1], options);
  call.figure = {.x = "metric", .y = "difference", .low = "low", .high = "high"};
  call.rows.begin(
      {"metric", "a", "b", "difference", "relative_gain", "t", "p", "low", "high", "test"});
  for (const auto& [metric, a, b, test, t, p, interval] : rows) {
    call.rows.add({metric, a, b, b - a, relative_gain(a, b), or_null(t), or_null(p),
                   interval ? interval->low : Value(), interval ? interval->high : Value(), test});
  }
}

void run_audit(Invocation& call, const AuditOptions& options) {
  AuditOptions asked = options;
  // A CSV or a batch is for labelling, which needs whole texts.
  asked.whole_texts =
      call.rows.is_sheet() || (options.kind == AuditKind::next && !call.for_reading);
  audit(call.store, asked).send_to(call.rows);
}

struct RuleListOptions {
  std::string model = "default";
  std::optional<std::string> category;
  bool sql = false;

  OptionList options() {
    return {model_name_option(model),
            text_option("category", "NAME", "For this category alone", category),
            flag_option("sql", "Add each rule as an SQL condition on a row of documents", sql)};
  }
};

void run_rules(Invocation& call, const RuleListOptions& options) {
  list_rules(call.store, options.model, options.category, options.sql).send_to(call.rows);
}

}  // namespace

std::vector<Verb> model_verbs() {
  return {
      make_verb(run_train,
                {"train",
                 "Fit a classifier on the training split, and score it on the test split",
                 "fstore train news.db",
                 {},
                 Access::write}),
      make_verb(run_retrain,
                {"retrain",
                 "Make stale feature sets and models again, with the options that made them",
                 "fstore retrain news.db",
                 {},
                 Access::write}),
      make_verb(run_eval, {"eval", "Score a model on a split, or by cross-validation",
                           "fstore eval news.db --per-category"}),
      make_verb(run_compare, {"compare",
                              "Test whether model B is better than model A",
                              "fstore compare news.db default bayes",
                              {{"A", "The model to beat"}, {"B", "The other model"}}}),
      make_verb(
          run_audit,
          {"audit",
           "Find doubtful labels, copies, terms that give a label away, and what to label next",
           "fstore audit news.db --kind labels --limit 50"}),
      make_verb(run_rules, {"rules", "List the rules of a model trained with --learner rules",
                            "fstore rules news.db --model ripper --category grain --sql"}),
  };
}

}  // namespace fstore
