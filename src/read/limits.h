#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.h"

// docs/input.md states these.

namespace fstore::reading {

constexpr std::size_t megabyte = 1'000'000;

constexpr std::size_t max_document_bytes = 100 * megabyte;
constexpr std::size_t max_columns = 16'384;
constexpr std::size_t max_labels = 10'000;
constexpr std::size_t max_json_depth = 100;
constexpr std::size_t max_wrappers = 4;  // a .tar.gz is two
constexpr std::size_t max_members = 1'000'000;
constexpr std::size_t max_member_name_bytes = 200 * megabyte;  // all of one archive's together
constexpr std::uint64_t max_expansion = 200;
constexpr std::uint64_t free_expansion_bytes = 200 * megabyte;

/// Added to each document's size, so that a flood of tiny documents soon reaches the limit.
constexpr std::uint64_t document_overhead_bytes = 200;

/// Guards against decompression bombs by limiting unpacked bytes in proportion to the input's size.
class Expansion {
 public:
  void took(std::uint64_t bytes) { allowed_ += bytes * max_expansion; }

  void gave(std::uint64_t bytes, std::string_view name) {
    given_ += bytes;
    if (given_ <= allowed_) return;
    fail(
        "{}: expands to over {} MB and {} times its size; "
        "if you trust it, unpack or export it first",
        name, free_expansion_bytes / megabyte, max_expansion);
  }

 private:
  std::uint64_t allowed_ = free_expansion_bytes;
  std::uint64_t given_ = 0;
};

}  // namespace fstore::reading
