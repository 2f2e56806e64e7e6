#include "python/watch.h"

#include <nanobind/stl/string.h>

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "base/monitor.h"

namespace fstore::python {

namespace nb = nanobind;

namespace {

struct Step {
  std::string name;
  std::size_t done = 0;
  std::size_t total = 0;
};

/// Python runs signal handlers only on its main thread, so the caller stays free for them while
/// another thread does the work.
void run_elsewhere(nb::handle watcher, Monitor monitor, const std::function<void()>& work) {
  std::atomic<bool> cancelled = false;
  std::mutex mutex;
  Step latest;
  monitor.threads = nb::cast<std::size_t>(watcher.attr("threads")());
  monitor.cancelled = [&] { return cancelled.load(); };
  monitor.progress = [&](std::string_view name, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex);
    latest = {std::string(name), done, total};
  };
  const auto step = [&] {
    const std::scoped_lock lock(mutex);
    return latest;
  };

  std::future<void> result = std::async(std::launch::async, [&] { run_monitored(monitor, work); });
  const auto finishes_soon = [&] {
    const nb::gil_scoped_release released;
    return result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  try {
    while (!finishes_soon()) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const auto [name, done, total] = step();
      watcher.attr("progress")(name, done, total);
    }
  } catch (...) {
    cancelled = true;
    const nb::gil_scoped_release released;
    result.wait();
    throw;
  }
  result.get();
}

}  // namespace

void watch(nb::handle watcher, Length length, const std::function<void()>& work) {
  std::vector<std::string> notes;
  const Monitor monitor{[&](const std::string& note) { notes.push_back(note); }};
  if (length == Length::instant) {
    run_monitored(monitor, work);
  } else if (length == Length::brief) {
    const nb::gil_scoped_release released;
    run_monitored(monitor, work);
  } else {
    run_elsewhere(watcher, monitor, work);
  }
  for (const std::string& note : notes) watcher.attr("note")(note);
}

}  // namespace fstore::python
