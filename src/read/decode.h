#pragma once

#include <string>
#include <string_view>

#include "read/input.h"

namespace fstore::reading {

/// The stream as valid UTF-8 with no BOM and a space for each NUL. A BOM decides the encoding, then
/// `encoding`; if that is empty, it is UTF-8. Reading on to an invalid byte throws,
/// unless it is to be replaced with U+FFFD.
Input decode(Input bytes, const std::string& encoding, bool replace_invalid = false);

/// Throws unless ICU knows the encoding.
void check_encoding(const std::string& encoding);

/// A file's name as it is if it is UTF-8, else with %XX for each byte outside ASCII.
std::string utf8_name(std::string_view name);

/// With a space for each NUL.
std::string without_nuls(std::string_view text);

}  // namespace fstore::reading
