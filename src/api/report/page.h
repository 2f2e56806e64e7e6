#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace fstore::report {

/// Renders body.html, and each of `sections` by its own template, as a self-contained page. Strings
/// are escaped, numbers are formatted for reading, and null counts as false. A template also gets
/// X_percent for each fraction X, and has_X for each list X.
std::string render_page(const nlohmann::json& data);

}  // namespace fstore::report
