#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace fstore {

/// Fills the template body.html with the data and wraps it in a page that needs no other file.
/// Every string is shown as text, every number is written for a reader, and null is false.
std::string render_page(const nlohmann::json& data);

}  // namespace fstore
