#pragma once

#include "api/report/report.h"
#include "base/json_value.h"
#include "model/evaluation.h"
#include "store/slices.h"

namespace fstore::report {

using nlohmann::json;

/// The documents and the model that a report is about.
struct Subject {
  Store& store;
  const ReportOptions& options;
  Slice slice;
  std::unique_ptr<InSlice> in_slice;  // keeps it in force while the report is made
  std::shared_ptr<Dataset> documents;
  std::shared_ptr<Dataset> training;
  std::shared_ptr<Dataset> test;
  std::map<std::string, std::string> colours;  // by category

  std::optional<std::string> name;  // of the model, if the store has one
  bool single_label = true;
  std::optional<Evaluation> evaluation;  // unset if the model's accuracy is unknown
  std::vector<std::string> cautions;     // about the evaluation, as `train` and `eval` give them

  /// Set only if the model was run on the documents of `evaluation`, which then has their scores.
  /// Otherwise `evaluation` has stored figures alone, and `unscored` says why.
  std::shared_ptr<Model> model;
  std::string unscored;

  /// The rows of a query of queries/report/. A column named X_json is parsed, and given as X.
  json rows_of(std::string_view query, const std::map<std::string, Value>& parameters = {}) const;

  /// Whether something that was made with this target has the report's categories.
  bool has_target(const json& target) const;

  /// The name and colour of a category, for the partial `category`.
  json category(const std::string& category) const;
};

Subject subject_of(Store& store, const ReportOptions& options);

/// The share as a number, or null if `whole` is 0.
inline json share_of(double part, double whole) { return whole == 0 ? json() : json(part / whole); }

/// The count, or null if it is 0, so that a template can test it.
inline json unless_zero(std::size_t count) { return count == 0 ? json() : json(count); }

/// "50 of 935 findings" for a list that is cut after `most` items, or null for a whole list.
json cut_note(std::size_t most, std::size_t total, std::string_view noun);

}  // namespace fstore::report
