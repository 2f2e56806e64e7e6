#include "api/audit/audit.h"
#include "api/evaluate.h"
#include "api/sql.h"
#include "store/evaluations.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

void run_train(Invocation& call, const TrainOptions& options) {
  metrics_table(options.name, train(call.store, options).evaluation).send_to(call.rows);
}

void run_eval(Invocation& call, const EvaluateOptions& options) {
  const Evaluation evaluation = evaluate(call.store, options);
  if (!options.confusions) {
    return (options.per_category ? category_metrics_table : metrics_table)(options.model,
                                                                           evaluation)
        .send_to(call.rows);
  }
  call.rows.begin({"category", "predicted", "documents"});
  for (const auto& [category, predicted, documents] : confusions_of(evaluation))
    call.rows.add({or_null(category), or_null(predicted), documents});
}

void run_compare(Invocation& call, const CompareOptions& options) {
  const std::vector<Comparison> rows =
      compare(call.store, call.arguments[0], call.arguments[1], options);
  call.rows.begin({"metric", "a", "b", "difference", "relative_gain", "t", "p", "low", "high"});
  for (const auto& [metric, a, b, test, interval] : rows) {
    call.rows.add({metric, a, b, b - a, relative_gain(a, b), test ? test->t : Value(),
                   test ? test->p : Value(), interval ? interval->low : Value(),
                   interval ? interval->high : Value()});
  }
}

void run_audit(Invocation& call, const AuditOptions& options) {
  AuditOptions asked = options;
  asked.whole_texts = call.rows.is_sheet();  // its reader is about to label the documents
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
