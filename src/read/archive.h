#pragma once

#include <string_view>
#include <vector>

#include "read/files.h"
#include "read/input.h"
#include "read/limits.h"

namespace fstore::reading {

enum class Wrapper { none, compression, archive };

/// ScoredLabel by the first bytes, never by the name.
Wrapper wrapper_of(Input& bytes);

/// The content of a gzip, zstd, xz or bzip2 stream. `expansion` must outlive it.
Input decompress(Input bytes, Expansion& expansion);

/// The files of a tar or zip stream. Their content waits in one unnamed temporary file, so that
/// they can be read in the order of their names; nothing is ever written under a member's own name.
std::vector<File> unpack(Input bytes, Expansion& expansion);

}  // namespace fstore::reading
