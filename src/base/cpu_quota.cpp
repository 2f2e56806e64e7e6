#include "base/cpu_quota.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#include "base/strings.h"

namespace fstore {

namespace {

namespace fs = std::filesystem;

/// Version 2 of control groups has one file for the quota and its period, and version 1 has two. A
/// group with no quota has "max" or -1.
std::optional<std::size_t> quota_of(const fs::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
}

}  // namespace

std::optional<std::size_t> cpu_quota(const fs::path& root) {
  std::optional<std::size_t> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ":");  // a number, the controllers, and the group's path
    if (fields.size() != 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ","), "cpu") == 0) continue;
    // Every group above the process's own limits it too. A container sees only the topmost.
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_of(root / "sys/fs/cgroup" / fields[1] / group))
        least = std::min(least.value_or(*quota), *quota);
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace fstore
