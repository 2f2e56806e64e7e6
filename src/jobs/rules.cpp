#include "jobs/evaluation.h"
#include "jobs/verb.h"

namespace fstore {

namespace {

constexpr Flag category{"category", "NAME", "For this category alone"};
constexpr Flag as_sql{"sql", "", "Add each rule as an SQL condition on a row of documents"};

void list_rules(Job& job) {
  const std::string name = job.options.text(option::model);
  const std::shared_ptr<Model> model = job.session().model(name);
  if (job.db().text("SELECT learner FROM models WHERE name = ?", name) != "rules") {
    fail("the model '{}' is not made of rules; train one with --learner rules", name);
  }
  note_if_stale(job, model_kind, name);
  std::optional<std::string> only;
  if (job.options.has(category))
    only = model->categories()[find_category(model->categories(), job.options.text(category))];
  constexpr std::string_view sql =
      "SELECT category, position, rule, covered, correct{} FROM fs_rules(?1) WHERE category = "
      "ifnull(?2, category)";
  job.db()
      .query(fmt::format(sql, job.options.flag(as_sql) ? ", condition" : ""), name, only)
      .send_to(job.rows);
}

}  // namespace

Verb rules_verb() {
  return {"rules",
          "List the rules of a model trained with --learner rules",
          "fstore rules news.db --model ripper --category grain --sql",
          {},
          {option::model, category, as_sql},
          list_rules};
}

}  // namespace fstore
