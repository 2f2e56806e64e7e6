#pragma once

#include <simdjson.h>

#include <cstddef>
#include <string_view>
#include <vector>

#include "encoder/source.h"

namespace fstore::encoding {

using Json = simdjson::simdjson_result<simdjson::dom::element>;

/// Calls `read` with the parsed file. Bad JSON, a missing key or a value of the wrong type is
/// reported as damage to the file.
template <class Read>
void read_json(const File& file, Read read) {
  if (file.bytes.empty()) file.damaged("it is not valid JSON");  // simdjson takes no null pointer
  try {
    simdjson::dom::parser parser;
    read(Json(parser.parse(file.bytes.data(), file.bytes.size()).value()));
  } catch (const simdjson::simdjson_error& error) {
    const bool parsed =
        error.error() == simdjson::NO_SUCH_FIELD || error.error() == simdjson::INCORRECT_TYPE;
    file.damaged(parsed ? "a setting is missing or of the wrong type" : "it is not valid JSON");
  }
}

inline bool is_set(const Json& value) {
  return value.error() != simdjson::NO_SUCH_FIELD && !value.is_null();
}

template <class T>
T value_or(const Json& value, T fallback) {
  return is_set(value) ? value.get<T>().value() : fallback;
}

inline std::string_view text_of(const Json& value) { return value.get_string().value(); }

inline std::size_t size_of(const Json& value) { return value.get_uint64().value(); }

inline std::vector<Json> items_of(const Json& value) {
  std::vector<Json> items;
  const simdjson::dom::array array = value.get_array().value();
  for (const simdjson::dom::element item : array) items.emplace_back(simdjson::dom::element(item));
  return items;
}

}  // namespace fstore::encoding
