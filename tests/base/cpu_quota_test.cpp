#include "base/cpu_quota.h"

#include <doctest/doctest.h>

#include "support/scratch.h"

using namespace fstore;
using namespace fstore::testing;

TEST_CASE("the CPU quota is the least of the process's control groups, rounded up") {
  const Scratch here;
  const std::string root = here.path();
  CHECK(!cpu_quota(root));

  SUBCASE("version 2") {
    here.write("proc/self/cgroup", "0::/pod/box");
    here.write("sys/fs/cgroup/pod/box/cpu.max", "max 100000");
    CHECK(!cpu_quota(root));
    here.write("sys/fs/cgroup/pod/box/cpu.max", "450000 100000");
    CHECK(cpu_quota(root) == 5);
    here.write("sys/fs/cgroup/pod/cpu.max", "50000 100000");
    CHECK(cpu_quota(root) == 1);
  }
  SUBCASE("version 1, in a container that sees its own group as the top") {
    here.write("proc/self/cgroup", "5:cpuset:/box\n4:cpu,cpuacct:/box");
    here.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
    here.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
    CHECK(!cpu_quota(root));
    here.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000");
    CHECK(cpu_quota(root) == 3);
  }
}
