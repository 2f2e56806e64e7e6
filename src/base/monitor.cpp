#include "base/monitor.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "base/swapped.h"

namespace fstore {

struct MonitorState {
  Monitor monitor;
  std::atomic<bool> in_step = false;
  std::atomic<bool> cancelled = false;  // stays set once the callback returns true
  std::recursive_mutex mutex;           // a redirected note may be passed on
};

namespace {

thread_local MonitorState* current = nullptr;

}  // namespace

void run_monitored(const Monitor& monitor, const std::function<void()>& work) {
  MonitorState state{monitor};
  with_threads(monitor.threads, [&] {
    const Swapped scope(current, &state);
    work();
  });
}

void redirect_notes(const std::function<void(const std::string&)>& note,
                    const std::function<void()>& work) {
  if (current == nullptr) return run_monitored({}, [&] { redirect_notes(note, work); });
  const auto outer = current->monitor.note;
  const auto redirected = [&](const std::string& message) {
    const Swapped passing_on(current->monitor.note, outer);
    note(message);
  };
  const Swapped<decltype(Monitor::note)> scope(current->monitor.note, redirected);
  work();
}

std::function<void(std::size_t)> under_this_monitor(std::function<void(std::size_t)> task) {
  return [state = current, task = std::move(task)](std::size_t i) {
    const Swapped scope(current, state);
    check_cancelled();
    task(i);
  };
}

void check_cancelled() {
  if (current == nullptr || !current->monitor.cancelled) return;
  if (!current->cancelled && !current->monitor.cancelled()) return;
  current->cancelled = true;
  throw Cancelled();
}

void send_note(const std::string& message) {
  if (current == nullptr) return;
  const std::scoped_lock lock(current->mutex);
  if (const auto note = current->monitor.note) note(message);
}

Progress::Progress(std::string step, std::size_t total)
    : step_(std::move(step)), total_(total), state_(current) {
  if (state_ != nullptr && (!state_->monitor.progress || state_->in_step.exchange(true)))
    state_ = nullptr;
  advance(0);
}

Progress::~Progress() {
  if (state_ == nullptr) return;
  const std::scoped_lock lock(state_->mutex);
  state_->monitor.progress("", 0, 0);
  state_->in_step = false;
}

void Progress::advance(std::size_t count) {
  if (count != 0) check_cancelled();
  if (state_ == nullptr) return;
  const std::scoped_lock lock(state_->mutex);
  state_->monitor.progress(step_, done_ += count, total_);
}

}  // namespace fstore
