#pragma once

#include <string_view>
#include <vector>

#include "read/files.h"
#include "read/input.h"
#include "read/limits.h"

namespace fstore::reading {

/// Decided by the first bytes, never by the file name.
bool is_archive(Input& bytes);

/// Decompresses any layers of gzip, zstd, xz and bzip2. Adds their number to `wrappers`, plus one
/// for an archive inside, and throws if there are too many. `expansion` must outlive the result.
Input decompress(Input bytes, std::size_t& wrappers, Expansion& expansion);

/// The files of a tar or zip stream. Their content is spooled to one unnamed temporary file, so
/// that they can be read in name order. Nothing is ever written to a path that the archive names.
std::vector<File> unpack(Input bytes, Expansion& expansion);

}  // namespace fstore::reading
