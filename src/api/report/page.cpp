#include "api/report/page.h"

#include <algorithm>
#include <cmath>
#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

#include "base/embedded.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/strings.h"

namespace fstore::report {

namespace {

namespace mustache = kainjow::mustache;

std::string number_text(double value) {
  const bool is_tiny = value != 0 && std::abs(value) < 1e-3;
  return is_tiny ? fmt::format("{:.1e}", value) : fmt::format("{:.3f}", value);
}

/// Only all is 100%, and only none is 0%.
std::string percent_text(double share) {
  const bool is_part = share > 1e-9 && share < 1 - 1e-9;
  return is_part ? fmt::format("{:.1f}%", 100 * std::clamp(share, 0.001, 0.999))
                 : fmt::format("{:.0f}%", 100 * std::abs(share));
}

// NOLINTNEXTLINE(misc-no-recursion): the queries decide how deep it goes
mustache::data template_data(const nlohmann::json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return number_text(value.get<double>());
  if (value.is_number()) {
    const auto whole = value.get<std::int64_t>();
    return whole < 0 ? std::to_string(whole) : with_commas(whole);
  }
  if (value.is_array()) {
    mustache::list items;
    for (const nlohmann::json& item : value) items.push_back(template_data(item));
    return items;
  }
  if (!value.is_object()) return value == true;
  mustache::data object;
  for (const auto& member : value.items()) {
    object.set(member.key(), template_data(member.value()));
    if (member.value().is_number_float())
      object.set(member.key() + "_percent", percent_text(member.value().get<double>()));
    // A Mustache section repeats for each item of a list, so a heading needs a separate has_X flag.
    const bool has_items = member.value().is_array() && !member.value().empty();
    if (member.value().is_array() || member.value().is_null())
      object.set("has_" + member.key(), has_items);
  }
  return object;
}

std::string source_of(std::string_view file) {
  return std::string(embedded(fmt::format("src/api/report/{}", file)));
}

std::string render(std::string_view file, mustache::data data) {
  for (const char* part : {"category", "chart", "mistake", "terms", "weak"}) {
    data.set(fmt::format("{}_part", part), mustache::partial([part] {
               return std::string(trim(source_of(fmt::format("parts/{}.html", part))));
             }));
  }
  mustache::mustache compiled{source_of(file)};
  std::string text = compiled.render(data);
  if (!compiled.is_valid()) fail("{}: {}", file, compiled.error_message());
  return text;
}

}  // namespace

std::string render_page(const nlohmann::json& data) {
  nlohmann::json outline = data;
  for (nlohmann::json& section : outline["sections"]) {
    section["content"] = render(fmt::format("sections/{}.html", section["name"].get<std::string>()),
                                template_data(section["content"]));
  }
  const std::string body = render("body.html", template_data(outline));
  mustache::data page;
  page.set("title", data.at("title").get<std::string>());
  page.set("body", body);
  // The nonce is a hash of the body, so no text in it can predict it, yet output is reproducible.
  page.set("nonce", fmt::format("{:016x}{:016x}", hash_bytes(body, 1), hash_bytes(body, 2)));
  page.set("style", source_of("report.css"));
  page.set("script", source_of("lists.js") + source_of("charts.js"));
  page.set("chart_library", std::string(embedded("chart.js")));
  page.set("chart_licence", std::string(embedded("chart.js.licence")));
  return render("page.html", page);
}

}  // namespace fstore::report
