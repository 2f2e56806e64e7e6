#include "api/remove.h"

#include <set>

#include "api/experiment/stored.h"
#include "api/forget.h"
#include "store/drifts.h"
#include "store/feature_sets.h"
#include "store/slices.h"

namespace fstore {

namespace {

/// The objects made from the named one, which could not be refitted or verified without it.
std::vector<std::string> dependants_of(Connection& db, const NamedKind& kind,
                                       const std::string& name) {
  std::set<std::string> names;
  const auto add = [&](std::string_view noun, const std::string& user) {
    names.insert(fmt::format("the {} '{}'", noun, user));
  };
  for (const RunInput& user : users_of(db, kind, name)) add(user.kind, user.name);
  for (const std::string& experiment : experiments_using(db, kind, name))
    add("experiment", experiment);
  if (kind == analysis_kind) {
    for (const std::string& set : feature_sets_of(db, name)) add(feature_set_kind.noun, set);
  }
  return {names.begin(), names.end()};
}

std::shared_ptr<Dataset> chosen_documents(Store& store, const std::vector<std::string>& keys,
                                          const DocumentChoice& choice) {
  if (keys.empty()) return documents_by_choice(store.session(), choice);
  if (choice.any()) fail("pass either keys, or --split or --where");
  std::vector<std::int64_t> ids;
  for (const std::string& key : keys) {
    const auto id = id_of_key(store.db(), key);
    if (!id) fail("no document has the key '{}'; to go by another column, pass --where", key);
    ids.push_back(*id);
  }
  return store.session().documents(ids);
}

std::vector<Removed> remove_named(Connection& db, const RemoveOptions& options) {
  if (options.analysis == "default")
    fail("the analysis 'default' is what commands use unless told otherwise, so it stays");
  std::vector<Removed> removed;
  const auto erase = [&](const NamedKind& kind, const std::string& name) {
    delete_with_run(db, kind, name);
    if (kind == model_kind) delete_drift_checks(db, name);
    removed.push_back({kind.noun, name});
  };
  if (options.experiment) {
    const std::vector<Run> made = delete_experiment(db, *options.experiment);
    removed.push_back({"experiment", options.experiment});
    // Go in reverse, so that models, on which nothing depends, are removed before their inputs.
    for (auto run = made.rbegin(); run != made.rend(); ++run) {
      const NamedKind& kind = named_kind(run->kind);
      if (dependants_of(db, kind, run->name).empty()) erase(kind, run->name);
    }
  }
  for (const auto& [kind, name] : {std::pair(model_kind, options.model),
                                   {feature_set_kind, options.features},
                                   {analysis_kind, options.analysis}}) {
    if (!name) continue;
    id_of(db, kind, *name);
    if (const auto users = dependants_of(db, kind, *name); !users.empty()) {
      fail("the {} '{}' is needed by {}; remove {} first", kind.noun, *name, some_of(users),
           users.size() == 1 ? "that" : "those");
    }
    erase(kind, *name);
  }
  return removed;
}

}  // namespace

OptionList RemoveOptions::options() {
  return documents.options() +
         OptionList{
             text_option("model", "NAME", "This model, with its predictions and figures", model),
             text_option("features", "SET", "This feature set", features),
             text_option("analysis", "NAME", "This analysis, with its stems and occurrences",
                         analysis),
             text_option("experiment", "NAME",
                         "This experiment, with what it made that nothing else needs", experiment)};
}

RemoveResult remove(Store& store, const std::vector<std::string>& keys,
                    const RemoveOptions& options) {
  const bool of_documents = !keys.empty() || options.documents.any();
  const bool of_named = options.model || options.features || options.analysis || options.experiment;
  if (!of_documents && !of_named) fail("say what to remove; see fstore remove --help");
  if (of_documents && of_named)
    fail("keys, --split and --where remove documents; remove those in a command of their own");
  store.start_writing();
  RemoveResult result{remove_named(store.db(), options)};
  if (of_documents) {
    const std::shared_ptr<Dataset> documents = chosen_documents(store, keys, options.documents);
    if (documents->rows() == 0) fail("no stored document matches; fstore info lists the splits");
    forget_documents(store, *documents);
    result.removed.push_back({"documents", {}, std::ssize(documents->ids)});
  }
  bool committed = false;
  try {
    store.compact([&] { committed = true; });
  } catch (const SqlError& error) {
    if (!committed) throw;
    note("removed, but the file may keep some of the bytes ({}); fstore check --rebuild wipes them",
         error.what());
    result.wiped = false;
  }
  return result;
}

}  // namespace fstore
