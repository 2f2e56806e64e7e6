#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace fstore {

/// How many cores this process's control groups pay for, rounded up; none if they set no quota. A
/// container with a quota still sees every core of its host. `root` is where /proc and /sys lie.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace fstore
