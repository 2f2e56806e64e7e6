#pragma once

#include <optional>
#include <span>

#include "read/profile.h"
#include "read/settings.h"

namespace fstore::reading {

/// A header is looked for in this many rows that are not empty.
constexpr std::size_t max_title_rows = 20;

/// The index of the header among a table's first rows, or nothing if there is no header. Rows above
/// the header are titles. Throws if the first row could be either a header or a document.
std::optional<std::size_t> find_header(std::span<const Row> rows, const Sink& sink);

}  // namespace fstore::reading
