#include "base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

#include "base/monitor.h"

namespace fstore {

void with_threads(std::size_t threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  tbb::task_arena(std::min(threads, thread_count())).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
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

std::size_t thread_count() { return tbb::this_task_arena::max_concurrency(); }

std::size_t thread_slot() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

}  // namespace fstore
