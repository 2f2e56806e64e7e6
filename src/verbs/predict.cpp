#include "api/predict.h"

#include <filesystem>
#include <iostream>
#include <sstream>

#include "api/explain.h"
#include "sql/model_rows.h"
#include "text/unicode.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

/// Appends the prediction columns to the user's columns, renaming any that would clash.
std::vector<std::string> with_label_columns(std::vector<std::string> columns, bool with_guess) {
  std::vector<std::string> ours{"labels", "scores", "probabilities"};
  if (with_guess) ours.insert(ours.end(), {"guess", "guess_probability"});
  for (std::string name : ours) {
    while (std::ranges::count(columns, name,
                              [](const std::string& column) { return fold_case(column); }) != 0) {
      name.insert(0, "predicted_");
    }
    columns.push_back(name);
  }
  return columns;
}

Row with_labels(Row row, const Prediction& prediction, const Model& model, bool with_guess) {
  std::vector<std::string> labels;
  std::vector<double> scores;
  std::vector<double> probabilities;
  for (const Verdict& verdict : prediction) {
    labels.push_back(model.categories()[verdict.category]);
    scores.push_back(verdict.score);
    probabilities.push_back(verdict.probability);
  }
  row.emplace_back(std::move(labels));
  row.emplace_back(std::move(scores));
  row.emplace_back(std::move(probabilities));
  if (!with_guess) return row;
  if (const std::optional<Verdict>& guess = prediction.guess) {
    row.emplace_back(model.categories()[guess->category]);
    row.emplace_back(guess->probability);
  } else {
    row.resize(row.size() + 2);
  }
  return row;
}

void label_stored(Invocation& call, const PredictOptions& options, bool with_guess) {
  if (!call.arguments.empty())
    fail("pass either files, or --split or --where for stored documents");
  std::vector<std::string> columns{"id", "document_id"};
  if (call.rows.is_sheet()) columns.insert(columns.end(), {"title", "text", "meta"});
  bool begun = false;  // the header waits for a result, so a failing model prints nothing
  predict_stored(call.store, options,
                 [&](const StoredDocument& document, const auto& labels, const Model& model) {
                   if (!std::exchange(begun, true))
                     call.rows.begin(with_label_columns(columns, with_guess));
                   Row own{std::string(document.key), document.id};
                   if (call.rows.is_sheet()) {
                     own.insert(own.end(), {std::string(document.title), std::string(document.text),
                                            std::string(document.meta.value_or(""))});
                   }
                   call.rows.add(with_labels(std::move(own), labels, model, with_guess));
                 });
  if (!begun) call.rows.begin(with_label_columns(columns, with_guess));
}

void refuse_text_as_path(const std::string& path) {
  std::error_code unreadable;  // opening it will say why
  const bool like_text = path.find(' ') != path.npos || path.find_first_of("./") == path.npos;
  if (path == "-" || !like_text || std::filesystem::exists(path, unreadable) || unreadable) return;
  fail("{}: no such file; to label a text, pipe it in: echo \"TEXT\" | fstore predict STORE", path);
}

void run_predict(Invocation& call, const PredictOptions& options) {
  const bool with_guess =
      options.labels.abstention_for(*call.store.session().model(options.model)).any();
  if (options.stored_documents().any()) return label_stored(call, options, with_guess);
  if (call.arguments.empty()) call.arguments = {"-"};
  std::ranges::for_each(call.arguments, refuse_text_as_path);
  const std::vector<std::string> id_column{"id"};
  std::vector<std::string> first_columns;
  std::int64_t count = 0;
  predict_files(
      call.store, call.arguments, options,
      [&](const Record& record, const auto& labels, const Model& model) {
        const bool as_sheet = call.rows.is_sheet() && record.columns;
        const std::vector<std::string>& columns = as_sheet ? *record.columns : id_column;
        if (count++ == 0) call.rows.begin(with_label_columns(first_columns = columns, with_guess));
        if (columns != first_columns) {
          fail(
              "{}: its columns are not those of the rows before; predict each file by itself, or "
              "use --jsonl",
              *record.source);
        }
        call.rows.add(with_labels(as_sheet ? Row(record.cells.begin(), record.cells.end())
                                           : Row{record.key.empty() ? Value(count) : record.key},
                                  labels, model, with_guess));
      },
      [&] { call.rows.flush(); });
  if (count == 0) call.rows.begin(with_label_columns(id_column, with_guess));
}

void run_explain(Invocation& call, const ExplainOptions& options) {
  const bool stored = options.key || options.document;
  if (stored && !call.arguments.empty()) fail("pass either a text, or --id or --document");
  if (call.arguments.empty())
    call.arguments = {stored ? "" : (std::ostringstream() << std::cin.rdbuf()).str()};
  const std::vector<Explained> all = explain(call.store, call.arguments[0], options);
  call.rows.begin({cause_columns.begin(), cause_columns.end()});
  for (const auto& [category, score, causes] : all) {
    for (const Cause& cause : causes) call.rows.add(cause_row(category, score, cause));
  }
}

}  // namespace

std::vector<Verb> predict_verbs() {
  return {
      make_verb(run_predict,
                {"predict",
                 "Label texts from files or standard input, or stored documents",
                 "echo \"Wheat exports rose\" | fstore predict news.db",
                 {{"PATH", "Files as for ingest; by default one text per line on standard input",
                   false, true}}}),
      make_verb(run_explain, {"explain",
                              "Show what pushed a text towards a label, or away from it",
                              "fstore explain news.db \"Wheat exports rose\"",
                              {{"TEXT", "By default, all of standard input", false}}}),
  };
}

}  // namespace fstore
