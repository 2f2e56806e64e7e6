#include "api/groups.h"

#include <algorithm>
#include <cmath>

#include "store/models.h"
#include "store/slice_rows.h"
#include "store/slices.h"

namespace fstore {

namespace {

std::vector<GroupFigures> figures_by_value(const Evaluation& evaluation,
                                           const ColumnLabels& values) {
  const std::vector<std::string>& names = values.labels.categories;
  std::vector<Indices> members(names.size() + 1);  // the last is for no value
  for (std::uint32_t row = 0; row < evaluation.ids.size(); ++row) {
    const auto own = values.row_of(evaluation.ids[row]);
    if (!own || values.labels.of_row[*own].empty()) {
      members.back().push_back(row);
      continue;
    }
    for (const std::uint32_t value : values.labels.of_row[*own]) members[value].push_back(row);
  }
  Indices order = all_rows(names.size());
  std::ranges::stable_sort(order, {}, [&](std::uint32_t value) {
    const double number = number_in<double>(names[value]).value_or(INFINITY);
    return std::isnan(number) ? INFINITY : number;
  });
  order.push_back(names.size());

  std::vector<GroupFigures> groups;
  for (const std::uint32_t value : order) {
    const Indices& rows = members[value];
    if (rows.empty()) continue;
    const Metrics metrics = evaluation.metrics_of(rows);
    groups.push_back(GroupFigures::of(
        value < names.size() ? std::optional(names[value]) : std::nullopt, metrics, rows.size()));
  }
  return groups;
}

}  // namespace

std::vector<GroupFigures> figures_by_group(Connection& db, const Evaluation& evaluation,
                                           const std::string& column) {
  return figures_by_value(evaluation, read_as_labels(db, column));
}

SliceEvaluation evaluate_groups(Store& store, const EvaluateOptions& options) {
  if (options.per_category || options.confusions) {
    fail("--group cannot go with --{}; choose one group with --where instead",
         options.confusions ? "confusions" : "per-category");
  }
  const std::string model = model_named(store.db(), options.model);
  // Read the column first, so that a mistake in it is reported before a long cross-validation.
  const ColumnLabels values =
      for_option("group", [&] { return read_as_labels(store.db(), options.group.value_or("")); });
  const Evaluation evaluation = evaluate(store, options);
  SliceEvaluation result{model, evaluation.split,
                         options.slice.or_else(slice_of(store.db(), model_kind, model)),
                         options.group, figures_by_value(evaluation, values)};
  if (store.try_writing()) {
    save_slice_evaluation(store.db(), result);
    store.commit();
  }
  const std::size_t small = std::ranges::count_if(
      result.groups, [](const GroupFigures& group) { return group.documents < few_documents; });
  if (small != 0) {
    note("{} fewer than {} documents, so mind the intervals",
         counted(small, "group has", "groups have"), few_documents);
  }
  return result;
}

}  // namespace fstore
