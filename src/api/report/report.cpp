#include "api/report/report.h"

#include <algorithm>
#include <filesystem>

#include "api/report/glossary.h"
#include "api/report/page.h"
#include "api/report/sections.h"
#include "base/pairs_option.h"
#include "base/strings.h"
#include "base/version.h"

namespace fstore {

namespace {

using nlohmann::json;

struct Section {
  std::string_view heading;
  json (*content)(const report::Subject&);
  std::string_view needs;  // to have something to show
};

constexpr Choice<Section> all_sections[] = {
    {"summary", {"Summary", report::summary_section}},
    {"categories", {"Categories", report::categories_section, "labelled documents"}},
    {"mistakes", {"Mistakes", report::mistakes_section, "a model that gets a test document wrong"}},
    {"slices", {"Slices", report::slices_section, "--group, and a model that can be tested"}},
    {"trends",
     {"Trends", report::trends_section, "labelled documents with at least two different dates"}},
    {"drift", {"Drift", report::drift_section, "a check of the model by fstore drift"}},
    {"learning", {"More labels", report::learning_section, "the result of fstore curve"}},
    {"models", {"Models", report::models_section, "a model that has been scored"}},
    {"audit", {"Audit", report::audit_section, "the findings of fstore audit"}},
    {"experiments", {"Experiments", report::experiments_section, "the results of fstore run"}},
};

std::vector<std::string> parse_sections(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ",")) {
    parse_choice(all_sections, trim(name));
    if (std::ranges::count(names, trim(name)) == 0) names.emplace_back(trim(name));
  }
  return names;
}

json chosen_sections(const report::Subject& subject) {
  const std::vector<std::string>& asked = subject.options.sections;
  report::Glossary glossary;
  json sections = json::array();
  for (const std::string& name :
       asked.empty() ? parse_sections(choice_names(all_sections, ",")) : asked) {
    const Section section = parse_choice(all_sections, name);
    json content = section.content(subject);
    if (content.is_null()) {
      if (!asked.empty()) note("the section '{}' is left out; it needs {}", name, section.needs);
      continue;
    }
    content["terms"] = glossary.explain(content["terms"]);
    content["model"] = json_of(or_null(subject.name));
    content["target"] = json_of(or_null(subject.slice.target));
    content["single_label"] = subject.single_label;
    sections.push_back({{"name", name}, {"heading", section.heading}, {"content", content}});
  }
  return sections;
}

/// Gives each chart the chosen axis titles, and turns it into the text that charts.js reads.
// NOLINTNEXTLINE(misc-no-recursion): the sections decide how deep it goes
void finish_charts(json& data, const StringMap& titles, std::set<std::string>& found) {
  if (!data.is_structured()) return;
  for (json& part : data) finish_charts(part, titles, found);
  if (!data.contains("chart") || !data["chart"].is_object()) return;
  json& chart = data["chart"];
  for (const char* axis : {"x", "y"}) {
    const std::string title = chart[axis];
    found.insert(title);
    if (const auto chosen = titles.find(title); chosen != titles.end())
      chart[axis] = chosen->second;
  }
  chart = dump(chart);
}

/// What the page is about, for the line under its title.
json scope_of(const report::Subject& subject) {
  const Labels& labels = subject.documents->labels;
  std::size_t labelled = 0;
  for (std::size_t row = 0; row < labels.rows(); ++row)
    labelled += labels.of_row[row].empty() ? 0 : 1;
  return {{"texts", counted(labels.rows(), "text")},
          {"where", json_of(or_null(subject.slice.where))},
          {"target", json_of(or_null(subject.slice.target))},
          {"categories", labels.categories.empty()
                             ? json()
                             : json(counted(labels.categories.size(), "category", "categories"))},
          {"unlabelled", labelled == labels.rows()
                             ? json()
                             : json(counted(labels.rows() - labelled, "text has", "texts have"))},
          {"labels_per_text",
           labels.of_row.items.size() > labelled
               ? json(fmt::format("{:.1f}", ratio(labels.of_row.items.size(), labelled)))
               : json()}};
}

}  // namespace

OptionList ReportOptions::options() {
  static const std::string sections_help =
      "The sections to show, in order, from: " + choice_names(all_sections, ", ");
  return {
      text_option("model", "NAME",
                  "The model to look into; by default 'default', or else the first", model),
      text_option("where", "SQL", "Report on the documents that meet this condition", slice.where),
      text_option("target", "COLUMN|SQL", "Take the categories from this column or expression",
                  slice.target),
      text_option("group", "COLUMN|SQL", "Give figures for each value of this column or expression",
                  group),
      text_option("title", "TEXT", "The page's title; by default the store's name", title),
      {"sections", "NAME,...", sections_help,
       [this](const std::string& list) { sections = parse_sections(list); }},
      pairs_option("axis-title", "Give every axis with the title NAME the title VALUE instead",
                   axis_titles),
      choice_option("by", "trends: the length of a period; by default it suits the dates", by,
                    period_names),
      text_option("column", "NAME",
                  "trends: the column of dates; by default date, or else the only such column",
                  column),
      choice_option("order", "trends: how to read 3/4/2025, if the column does not show it", order,
                    date_order_names)};
}

std::string render_report(Store& store, const ReportOptions& options) {
  const report::Subject subject = report::subject_of(store, options);
  json sections = chosen_sections(subject);
  std::set<std::string> axes;
  finish_charts(sections, options.axis_titles, axes);
  for (const auto& renamed : options.axis_titles) {
    if (axes.contains(renamed.first)) continue;
    fail("no axis has the title '{}'; {}", renamed.first,
         axes.empty() ? "this report has no chart"
                      : "the titles are: " + some_of({axes.begin(), axes.end()}, 30));
  }
  const std::string file = std::filesystem::path(store.path()).filename().string();
  return report::render_page({{"title", options.title.value_or(file)},
                              {"store", file},
                              {"version", fstore_version},
                              {"scope", scope_of(subject)},
                              {"colours", dump(subject.colours)},
                              {"sections", std::move(sections)}});
}

}  // namespace fstore
