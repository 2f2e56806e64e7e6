#include "base/strings.h"
#include "jobs/document_choice.h"
#include "jobs/forget.h"
#include "jobs/verb.h"

namespace fstore {

namespace {

constexpr Flag experiment{"experiment", "NAME",
                          "This experiment, with what it made that nothing else needs"};
constexpr Flag model{"model", "NAME", "This model, with its predictions and figures"};
constexpr Flag features{"features", "SET", "This feature set"};
constexpr Flag analysis{"analysis", "NAME", "This analysis, with its stems and occurrences"};

/// What was made from it, and so could not be made again or verified without it.
std::vector<std::string> dependants_of(Database db, const NamedKind& kind,
                                       const std::string& name) {
  Query users = db.query(R"(
      SELECT r.kind, r.name FROM run_inputs AS i JOIN runs AS r ON r.id = i.run_id
      WHERE i.kind = ?1 AND i.name = ?2 AND (r.kind, r.name) <> (?1, ?2)
      UNION
      SELECT 'feature set', s.name FROM feature_sets AS s JOIN analyses AS a ON a.id = s.analysis_id
      WHERE ?1 = 'analysis' AND a.name = ?2
      UNION
      SELECT 'experiment', experiment FROM experiment_steps WHERE verb = ?3 AND name = ?2)",
                         kind.noun, name, kind.verb);
  std::vector<std::string> names;
  while (users.next()) names.push_back(fmt::format("the {} '{}'", users.text(0), users.text(1)));
  return names;
}

void erase(Job& job, const NamedKind& kind, const std::string& name) {
  job.db().run(fmt::format("DELETE FROM {} WHERE name = ?", kind.table), name);
  job.db().run("DELETE FROM runs WHERE kind = ? AND name = ?", kind.noun, name);
  job.rows.add({std::string(kind.noun), name, 1});
}

void remove_named(Job& job, const NamedKind& kind, const Flag& option) {
  if (!job.options.has(option)) return;
  const std::string name = job.options.text(option);
  id_of(job.db(), kind, name);
  if (const auto users = dependants_of(job.db(), kind, name); !users.empty()) {
    fail("the {} '{}' is needed by {}; remove {} first", kind.noun, name, some_of(users),
         users.size() == 1 ? "that" : "those");
  }
  erase(job, kind, name);
}

void remove_experiment(Job& job) {
  const std::string name = job.options.text(experiment);
  Table made;
  job.db()
      .query(
          "SELECT kind, name FROM experiment_runs JOIN runs ON id = run_id "
          "WHERE experiment = ? ORDER BY id DESC",
          name)
      .send_to(made);
  job.db().run("DELETE FROM experiments WHERE name = ?", name);
  if (job.db().changes() == 0)
    fail("there is no experiment named '{}'; the table experiments lists them", name);
  job.rows.add({"experiment", name, 1});
  for (const NamedKind& kind : {model_kind, feature_set_kind, analysis_kind}) {
    for (const Row& row : made.rows) {
      const auto& part = std::get<std::string>(row[1]);
      if (row[0] == Value(std::string(kind.noun)) && dependants_of(job.db(), kind, part).empty())
        erase(job, kind, part);
    }
  }
}

std::shared_ptr<Dataset> chosen_documents(Job& job) {
  if (job.arguments.empty()) return job.session().documents_where(document_condition(job.options));
  if (chooses_documents(job.options)) fail("pass either keys, or --split or --where");
  std::vector<std::int64_t> ids;
  for (const std::string& key : job.arguments) {
    const auto id = job.db().integer("SELECT id FROM documents WHERE key = ?", key);
    if (!id) fail("no document has the key '{}'; to go by another column, pass --where", key);
    ids.push_back(*id);
  }
  return job.session().documents(ids);
}

void remove(Job& job) {
  const bool of_documents = !job.arguments.empty() || chooses_documents(job.options);
  if (!of_documents && job.options.given().empty())
    fail("say what to remove; see fstore remove --help");
  if (of_documents && job.options.only({model, features, analysis, experiment}) != Options()) {
    fail("keys, --split and --where remove documents; remove those in a command of their own");
  }
  if (job.options.text(analysis) == "default")
    fail("the analysis 'default' is what commands use unless told otherwise, so it stays");
  job.rows.begin({"kind", "name", "removed"});
  if (job.options.has(experiment)) remove_experiment(job);
  remove_named(job, model_kind, model);
  remove_named(job, feature_set_kind, features);
  remove_named(job, analysis_kind, analysis);
  if (of_documents) {
    const std::shared_ptr<Dataset> documents = chosen_documents(job);
    if (documents->rows() == 0) fail("no stored document matches; fstore info lists the splits");
    forget_documents(job, *documents);
    job.rows.add({"documents", Value(), std::ssize(documents->ids)});
  }
  job.store.commit();
  try {
    job.store.compact();
  } catch (const SqlError& error) {
    job.note(fmt::format(
        "removed, but the file may keep some of the bytes ({}); fstore check --rebuild wipes them",
        error.what()));
    job.found_fault = true;
  }
}

}  // namespace

Verb remove_verb() {
  return {"remove",
          "Remove documents, a model, a feature set, an analysis or an experiment",
          "fstore remove news.db --where \"text LIKE '%confidential%'\"",
          {{"KEY", "The keys of documents", false, true}},
          {option::chosen_split, option::chosen_where, model, features, analysis, experiment},
          remove,
          Access::write};
}

}  // namespace fstore
