#include "api/report/subject.h"

#include <algorithm>

#include "api/evaluate.h"
#include "api/label/renamed_model.h"
#include "api/report/colours.h"
#include "base/embedded.h"
#include "base/strings.h"
#include "store/evaluations.h"
#include "store/models.h"
#include "store/runs.h"

namespace fstore::report {

namespace {

/// SQLite allows invalid UTF-8 in JSON. A round trip through `json_quote` replaces those bytes.
json parse_leniently(std::string_view text) {
  return json::parse(json::parse(json_quote(text)).get<std::string>());
}

/// Runs the model on a split, as `fstore eval` does, or says in `unscored` why it cannot.
void score(Subject& subject, const std::string& split) {
  Session& session = subject.store.session();
  const auto run = options_of<ModelRun>(subject.store.db(), model_kind, *subject.name);
  if (session.split(split)->labels.of_row.items.empty()) {
    subject.unscored = "there are no labelled test texts";
  } else if (run.figures_only) {
    subject.unscored = "the model was trained with --figures-only, so it cannot label a text";
  } else if (run.all) {
    subject.unscored = "the model was trained with --all, so it has learnt from the test texts too";
  } else if (!subject.slice.target && renamed_categories(subject.store.db(), *subject.name)) {
    subject.unscored = "categories have been renamed since the model was trained";
  } else {
    subject.evaluation = score_stored_model(subject.store, *subject.name, split);
    subject.model = session.model(*subject.name);
  }
  if (run.figures_only) return;
  const std::shared_ptr<Model> model = session.model(*subject.name);
  note_abstention(*model);
  note_categories_without_examples(*model);
}

void load_figures(Subject& subject, const json& featured) {
  Connection& db = subject.store.db();
  const std::string split = featured["split"];
  subject.evaluation = load_evaluation(db, *subject.name, split);
  if (is_stale(db, model_kind, *subject.name) ||
      figures_are_stale(db, *subject.name, split) == true)
    note(
        "the documents have changed since these figures were made; fstore retrain makes them "
        "again");
}

void evaluate_featured(Subject& subject, const json& featured, const Slice& own) {
  if (subject.unscored.empty())
    score(subject, featured["basis"] == "model" ? featured["split"].get<std::string>() : "test");
  if (!subject.model && !featured["split"].is_null() && subject.slice == own)
    load_figures(subject, featured);
  if (featured["documents"] == 0) {
    note_basis(subject.evaluation.value_or(Evaluation()), Dataset(), *subject.test);
  } else if (subject.evaluation) {
    // A test text may be a copy of a training text that is outside the report's slice.
    const auto learnt =
        subject.slice == own
            ? subject.training
            : subject.store.session().documents(subject.model->training_ids().all());
    if (learnt->rows() != 0) note_basis(*subject.evaluation, *learnt, *subject.test);
  }
  if (subject.evaluation) note_caveats(*subject.evaluation);
}

/// The row of featured.sql for the model that is named, or else for the first that has the target.
json featured_model(Subject& subject) {
  const ReportOptions& options = subject.options;
  if (options.model) {
    subject.name = model_named(subject.store.db(), *options.model);
    id_of(subject.store.db(), model_kind, *subject.name);
  }
  for (const json& row : subject.rows_of("featured")) {
    if (options.model || !options.slice.target || subject.has_target(row["target"])) return row;
  }
  return {};
}

void enter_slice(Subject& subject) {
  Store& store = subject.store;
  const auto spellings =
      subject.name ? stored_categories(store.db(), *subject.name) : std::vector<std::string>();
  try {
    // The colours are dealt before --where applies, so that reports on different slices agree.
    subject.in_slice =
        std::make_unique<InSlice>(store, Slice{.target = subject.slice.target}, spellings);
    subject.colours = category_colours(store.session().all_documents()->labels);
    if (subject.slice.where) {
      subject.in_slice.reset();
      subject.in_slice = std::make_unique<InSlice>(store, subject.slice, spellings);
    }
  } catch (const SqlError&) {
    throw;
  } catch (const Error&) {
    // An exported model, for one, has lost its documents but still has its figures.
    if (subject.options.slice.any()) throw;
    subject.unscored = "the --where or --target that it was trained with finds no documents here";
    subject.in_slice =
        std::make_unique<InSlice>(std::make_shared<SliceRows>(SliceRows{subject.slice}), store);
  }
  subject.documents = store.session().all_documents();
  subject.training = store.session().training();
  subject.test = store.session().split("test");
}

}  // namespace

json Subject::rows_of(std::string_view query,
                      const std::map<std::string, Value>& parameters) const {
  Statement rows = store.db().query(embedded(fmt::format("queries/report/{}.sql", query)));
  rows.set(":model", or_null(name))
      .set(":split", evaluation ? Value(evaluation->split) : Value())
      .set(":digest", evaluation ? Value(digest_text(evaluation->data_digest)) : Value());
  for (const auto& [parameter, value] : parameters) rows.set(parameter, value);
  const std::vector<std::string> columns = rows.column_names();
  json all = json::array();
  while (rows.next()) {
    json& row = all.emplace_back();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      json cell = json_of(rows.value(i));
      const std::size_t suffix = columns[i].rfind("_json");
      if (suffix != std::string::npos && cell.is_string()) cell = parse_leniently(rows.text(i));
      row[columns[i].substr(0, suffix)] = std::move(cell);
    }
  }
  return all;
}

bool Subject::has_target(const json& target) const {
  return slice.has_same_target(
      {.target = target.is_null() ? std::nullopt : std::optional(target.get<std::string>())});
}

json Subject::category(const std::string& category) const {
  const auto found = colours.find(category);
  return {{"name", category}, {"colour", found == colours.end() ? no_colour : found->second}};
}

json cut_note(std::size_t most, std::size_t total, std::string_view noun) {
  if (total <= most) return {};
  return fmt::format("{} of {} {}", with_commas(most), with_commas(total), noun);
}

Subject subject_of(Store& store, const ReportOptions& options) {
  Subject subject{store, options, options.slice};
  const json featured = featured_model(subject);
  if (featured.is_null()) {
    enter_slice(subject);
    return subject;
  }
  subject.name = featured["model"];
  subject.single_label = featured["single_label"] != 0;
  const Slice own = slice_of(store.db(), model_kind, *subject.name);
  subject.slice = options.slice.or_else(own);
  if (own.has_same_target(subject.slice)) subject.slice.target = own.target;
  enter_slice(subject);
  redirect_notes([&](const std::string& caution) { subject.cautions.push_back(caution); },
                 [&] { evaluate_featured(subject, featured, own); });
  return subject;
}

}  // namespace fstore::report
