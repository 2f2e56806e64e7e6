#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace fstore {

/// Renders the template body.html with the data, as a self-contained page. Strings are escaped,
/// numbers are formatted for reading, and null counts as false.
std::string render_page(const nlohmann::json& data);

}  // namespace fstore
