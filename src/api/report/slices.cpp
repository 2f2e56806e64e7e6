// The model's figures for each value of a column.

#include <algorithm>

#include "api/groups.h"
#include "api/report/sections.h"
#include "base/strings.h"
#include "store/slice_rows.h"
#include "store/sql_text.h"

namespace fstore::report {

namespace {

constexpr std::size_t most_slices = 200;

json slices_by(const Subject& subject, const std::string& column) {
  const double overall = subject.evaluation->metrics.micro_f1;
  std::vector<GroupFigures> groups =
      figures_by_group(subject.store.db(), *subject.evaluation, column);
  const std::size_t count = groups.size();
  const auto is_weaker = [&](const GroupFigures& group) { return group.interval.high < overall; };
  std::vector<std::string> weaker;
  for (const GroupFigures& group : groups) {
    if (is_weaker(group)) weaker.push_back(group.value.value_or("the texts with no value"));
  }
  if (count > most_slices) {
    std::ranges::stable_sort(groups, std::greater(), &GroupFigures::documents);
    groups.resize(most_slices);
  }
  json rows = json::array();
  for (const GroupFigures& group : groups) {
    rows.push_back({{"value", json_of(or_null(group.value))},
                    {"texts", group.documents},
                    {"accuracy", group.accuracy},
                    {"micro_f1", group.micro_f1},
                    {"low", group.interval.low},
                    {"high", group.interval.high},
                    {"baseline", group.baseline_micro_f1},
                    {"few", group.documents < few_documents},
                    {"is_weaker", is_weaker(group)}});
  }
  return {{"column", column},
          {"rows", rows},
          {"total", count},
          {"cut", cut_note(most_slices, count, "slices")},
          {"weaker", weaker.empty() ? json() : json(some_of(weaker, 6))}};
}

}  // namespace

json slices_section(const Subject& subject) {
  const std::optional<std::string>& asked = subject.options.group;
  if (!subject.model) {
    if (asked)
      fail("--group needs a model that can be tested, but {}",
           subject.name ? subject.unscored : "there is none");
    return {};
  }
  json tables = json::array();
  if (asked) tables.push_back(for_option("group", [&] { return slices_by(subject, *asked); }));
  for (const json& stored : subject.rows_of("groupings")) {
    const std::string column = stored["grouped_by"];
    if (is_same_expression(column, asked)) continue;
    try {
      tables.push_back(for_option("group", [&] { return slices_by(subject, column); }));
    } catch (const SqlError&) {
      throw;
    } catch (const Error& error) {
      note("the slices of an earlier eval are left out: {}", error.what());
    }
  }
  if (tables.empty()) return {};
  return {{"tables", tables},
          {"overall", subject.evaluation->metrics.micro_f1},
          {"terms", subject.single_label ? json{"slice", "accuracy", "range", "baseline"}
                                         : json{"slice", "accuracy", "precision", "recall", "f1",
                                                "micro-f1", "range", "baseline"}}};
}

}  // namespace fstore::report
