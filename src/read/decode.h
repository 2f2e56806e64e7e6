#pragma once

#include <string>
#include <string_view>

#include "read/input.h"

namespace fstore::reading {

/// Converts the stream to UTF-8, dropping any BOM and replacing each NUL with a space. The source
/// encoding is that of the BOM, else `encoding`, else UTF-8. Reading an invalid byte throws, or
/// gives U+FFFD if `replace_invalid` is set.
Input decode(Input bytes, const std::string& encoding, bool replace_invalid = false);

/// Throws unless ICU knows the encoding.
void check_encoding(const std::string& encoding);

/// Returns a valid UTF-8 name unchanged. Otherwise writes each non-ASCII byte as %XX.
std::string utf8_name(std::string_view name);

/// Replaces each NUL with a space.
std::string without_nuls(std::string_view text);

}  // namespace fstore::reading
