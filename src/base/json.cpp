#include "base/json.h"

#include "base/error.h"
#include "base/json_value.h"

namespace fstore {

std::string json_quote(std::string_view text) { return dump(text); }

std::string to_json(const StringMap& map) { return dump(map); }

std::string to_json(const std::vector<std::string>& texts) { return dump(texts); }

StringMap string_map_from_json(std::string_view json) {
  try {
    return nlohmann::json::parse(json).get<StringMap>();
  } catch (const nlohmann::json::exception&) {
    fail("stored options are damaged: expected a JSON object of strings, found {:.60}", json);
  }
}

}  // namespace fstore
