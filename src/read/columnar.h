#pragma once

#include <string>

#include "read/input.h"

// Parquet and Arrow files. The library has no reader for them, but a program may lend it one.

namespace fstore::reading {

/// Gives the rows of the file at `path` as a JSON array of objects.
using ColumnarReader = Source (*)(const std::string& path);

/// Call it before any file is read.
void read_columnar_with(ColumnarReader reader);
bool can_read_columnar();

/// By the first bytes.
bool is_columnar(Input& bytes);

struct Sink;

/// Throws if no reader was lent. `disk_path` is empty unless the bytes are those of a file on disk.
void read_columnar(Input& bytes, const std::string& disk_path, const Sink& sink);

}  // namespace fstore::reading
