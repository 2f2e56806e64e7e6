#include "api/report/page.h"

#include <cmath>
#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

#include "base/embedded.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/strings.h"

namespace fstore {

namespace {

namespace mustache = kainjow::mustache;

std::string number_text(double value) {
  const bool is_tiny = value != 0 && std::abs(value) < 1e-3;
  return is_tiny ? fmt::format("{:.1e}", value) : fmt::format("{:.3f}", value);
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
    // A Mustache section repeats for each item of a list, so a heading needs a separate has_X flag.
    const bool has_items = member.value().is_array() && !member.value().empty();
    if (member.value().is_array() || member.value().is_null())
      object.set("has_" + member.key(), has_items);
  }
  return object;
}

std::string render(std::string_view path, const mustache::data& data) {
  mustache::mustache compiled{std::string(embedded(path))};
  std::string text = compiled.render(data);
  if (!compiled.is_valid()) fail("{}: {}", path, compiled.error_message());
  return text;
}

}  // namespace

std::string render_page(const nlohmann::json& data) {
  const std::string body = render("src/api/report/body.html", template_data(data));
  mustache::data page;
  page.set("store", data.at("store").get<std::string>());
  page.set("body", body);
  // The nonce is a hash of the body, so no text in it can predict it, yet output is reproducible.
  page.set("nonce", fmt::format("{:016x}{:016x}", hash_bytes(body, 1), hash_bytes(body, 2)));
  page.set("style", std::string(embedded("src/api/report/report.css")));
  page.set("script", std::string(embedded("src/api/report/report.js")));
  page.set("chart_library", std::string(embedded("chart.js")));
  page.set("chart_licence", std::string(embedded("chart.js.licence")));
  return render("src/api/report/page.html", page);
}

}  // namespace fstore
