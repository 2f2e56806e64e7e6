#pragma once

#include <span>
#include <string_view>

namespace fstore {

struct EmbeddedFile {
  std::string_view path;  // from the top of the source tree
  std::string_view content;
};

/// The files compiled in by cmake/embed.cmake.
std::span<const EmbeddedFile> embedded_files();

/// The content of an embedded file, such as "queries/top_terms.sql".
std::string_view embedded(std::string_view path);

}  // namespace fstore
