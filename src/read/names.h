#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "read/settings.h"

// Interprets the names of files, columns and splits.

namespace fstore::reading {

/// Without white space at either end, no-break spaces included.
std::string_view trim_spaces(std::string_view text);

/// Case folded and trimmed, with _ for each space or hyphen.
std::string normal_name(std::string_view name);

/// Splits a name into case-folded words at spaces, _, - and any character of `breaks`.
std::vector<std::string> words_of(std::string_view name, std::string_view breaks);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_whole_number(std::string_view text);

/// The name of a column that has none: "column1" for the first.
std::string column_name(std::size_t position);

/// The start of a text, on one line and without control characters.
std::string excerpt(std::string_view text);

/// Maps the usual spellings to "train" and "test". Other values are case folded and trimmed.
std::string normal_split(std::string_view value);

/// The split that a word in a file or folder name implies, or "".
std::string split_in_name(std::string_view name);

/// The last part of a path, without .gz and the like.
struct FileName {
  explicit FileName(std::string_view path);

  std::string stem;
  std::string extension;  // lower case, without its dot
};

/// `automatic` if the extension is not recognised.
Format format_by_extension(std::string_view path);

/// Whether the path has the extension of a known format or of an archive.
bool is_data_file(std::string_view path);

/// Whether a file or folder name is that of system clutter, such as .DS_Store.
bool is_litter(std::string_view name);

/// Whether the file is named like a README, a licence, a script or similar.
bool is_side_file(std::string_view path);

}  // namespace fstore::reading
