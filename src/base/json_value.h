#pragma once

#include <nlohmann/json.hpp>

#include "base/table.h"

// Kept separate from base/json.h because the nlohmann header is slow to compile.

namespace fstore {

/// Serialises the value on one line. Invalid UTF-8 becomes U+FFFD.
template <class Json = nlohmann::json>
std::string dump(const std::type_identity_t<Json>& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

inline nlohmann::json json_of(const Value& value) {
  return std::visit(
      []<class T>(const T& cell) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nlohmann::json();
        } else {
          return nlohmann::json(cell);
        }
      },
      value);
}

}  // namespace fstore
