#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fstore {

/// Converts JSONB to JSON text, or returns nullopt if the bytes are not JSONB. SQLite writes this
/// binary form from 3.45 on, and earlier versions cannot read it (https://sqlite.org/jsonb.html).
std::optional<std::string> jsonb_to_json(std::string_view bytes);

}  // namespace fstore
