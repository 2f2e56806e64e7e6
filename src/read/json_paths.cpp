#include "read/json_paths.h"

#include <simdjson.h>

#include <functional>
#include <vector>

#include "base/strings.h"
#include "read/decode.h"

namespace fstore::reading {

namespace {

namespace dom = simdjson::dom;

using Visit = std::function<void(const std::string& path, dom::element value)>;

void walk(dom::element value, const std::string& path, const Visit& visit) {
  if (dom::array items; value.get(items) == simdjson::SUCCESS) {
    for (const dom::element item : items) walk(item, path, visit);
    return;
  }
  // Label Studio exports skipped annotations too, marked with was_cancelled.
  if (bool skipped = false; value["was_cancelled"].get(skipped) == simdjson::SUCCESS && skipped)
    return;
  if (!path.empty() && !value.is_null()) visit(path, value);
  if (dom::object fields; value.get(fields) == simdjson::SUCCESS) {
    for (const auto [key, inner] : fields)
      walk(inner, (path.empty() ? "" : path + ".").append(key), visit);
  }
}

void walk_cell(std::string_view cell, const Visit& visit) {
  if (!cell.starts_with('{') && !cell.starts_with('[')) return;
  thread_local dom::parser parser;
  if (dom::element top; parser.parse(cell.data(), cell.size()).get(top) == simdjson::SUCCESS)
    walk(top, "", visit);
}

}  // namespace

void add_paths(std::string_view cell, std::set<std::string>& paths) {
  walk_cell(cell, [&](const std::string& path, dom::element /*value*/) {
    if (paths.size() < 100) paths.insert(path);
  });
}

std::string value_at(std::string_view cell, std::string_view path) {
  std::vector<std::string> values;
  std::string last;
  walk_cell(cell, [&](const std::string& here, dom::element value) {
    if (here != path) return;
    values.push_back(simdjson::minify(value));
    last = value.is_string() ? without_nuls(value.get_string()) : values.back();
  });
  return values.size() > 1 ? "[" + join(values, ",") + "]" : last;
}

}  // namespace fstore::reading
