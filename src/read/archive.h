#pragma once

#include <string_view>
#include <vector>

#include "read/files.h"
#include "read/input.h"
#include "read/limits.h"

namespace fstore::reading {

/// Told by the first bytes, never by the name.
bool is_archive(Input& bytes);

/// The content inside any layers of gzip, zstd, xz and bzip2. Adds each to `wrappers`, with an
/// archive inside them, and throws if that makes too many. `expansion` must outlive the result.
Input decompress(Input bytes, std::size_t& wrappers, Expansion& expansion);

/// The files of a tar or zip stream. Their content waits in one unnamed temporary file, so that
/// they can be read in the order of their names; nothing is ever written under a member's own name.
std::vector<File> unpack(Input bytes, Expansion& expansion);

}  // namespace fstore::reading
