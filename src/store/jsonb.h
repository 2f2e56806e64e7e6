#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fstore {

/// The JSON text of a value in JSONB, the binary form that SQLite writes from version 3.45 on and
/// that earlier versions cannot read (https://sqlite.org/jsonb.html). None if it is not JSONB.
std::optional<std::string> jsonb_to_json(std::string_view bytes);

}  // namespace fstore
