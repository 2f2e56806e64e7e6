#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <utility>

#include "base/cpu_quota.h"
#include "base/monitor.h"

namespace fstore {

namespace {

bool forked = false;

/// A process that is forked after oneTBB has started gets none of its threads, and may get its
/// locks while they are held. Such a process does all its work on the calling thread.
bool has_pool() {
  if (forked) return false;
  [[maybe_unused]] static const tbb::global_control* const limit = [] {
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
    // It is never destroyed, as that would start the threads that it holds back.
    const auto quota = cpu_quota();
    return quota && std::cmp_less(*quota, tbb::this_task_arena::max_concurrency())
               ? new tbb::global_control(tbb::global_control::max_allowed_parallelism, *quota)
               : nullptr;
  }();
  return true;
}

}  // namespace

void with_threads(std::size_t threads, const std::function<void()>& work) {
  if (threads == 0 || !has_pool()) return work();
  const std::size_t allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  tbb::task_arena(std::min({threads, allowed, thread_count()})).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
  if (!has_pool()) {
    for (std::size_t i = 0; i < count; ++i) {
      check_cancelled();
      work(i);
    }
    return;
  }
  tbb::parallel_for(std::size_t{0}, count, under_this_monitor(std::cref(work)),
                    tbb::simple_partitioner());
}

void parallel_ranges(std::size_t count, std::size_t step,
                     const std::function<void(std::size_t, std::size_t)>& work) {
  parallel_for((count + step - 1) / step,
               [&](std::size_t i) { work(i * step, std::min(count, (i + 1) * step)); });
}

struct Background::Group {
  tbb::task_group tasks;
};

Background::Background() = default;

Background::~Background() {
  try {
    wait();
  } catch (...) {  // the caller is unwinding from a failure of its own
  }
}

void Background::start(std::function<void()> work) {
  if (!has_pool()) return work();
  if (!group_) group_ = std::make_unique<Group>();
  const auto task = under_this_monitor([work = std::move(work)](std::size_t) { work(); });
  group_->tasks.run([task] { task(0); });
}

void Background::wait() {
  if (group_) group_->tasks.wait();
}

void alongside(const std::function<void()>& here, const std::function<void()>& elsewhere) {
  Background background;
  background.start(elsewhere);
  here();
  background.wait();
}

std::size_t thread_count() { return has_pool() ? tbb::this_task_arena::max_concurrency() : 1; }

std::size_t thread_slot() {
  return forked ? 0 : std::max(0, tbb::this_task_arena::current_thread_index());
}

}  // namespace fstore
