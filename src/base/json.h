#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fstore {

using StringMap = std::map<std::string, std::string, std::less<>>;

/// The text as a JSON string, quotes included. Invalid UTF-8 becomes U+FFFD.
std::string json_quote(std::string_view text);

/// Converts to and from a JSON object of strings. Parsing any other JSON throws.
std::string to_json(const StringMap& map);
StringMap string_map_from_json(std::string_view json);

std::string to_json(const std::vector<std::string>& texts);

}  // namespace fstore
