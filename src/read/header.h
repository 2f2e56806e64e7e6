#pragma once

#include <optional>
#include <span>

#include "read/profile.h"
#include "read/settings.h"

namespace fstore::reading {

/// A header is looked for in this many rows that are not empty.
constexpr std::size_t max_title_rows = 20;

/// Which of a table's first rows names its columns, or nothing if they are all documents. Only
/// titles stand above it. Throws if the first row could be either.
std::optional<std::size_t> find_header(std::span<const Row> rows, const Sink& sink);

}  // namespace fstore::reading
