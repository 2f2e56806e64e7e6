#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <string_view>

namespace fstore {

/// How a caller follows and controls one piece of work. Any member may be left empty. The
/// callbacks may come from any thread, but `note` and `progress` come one at a time.
struct Monitor {
  /// A message for the user, such as a caution about the figures.
  std::function<void(const std::string&)> note;

  /// `total` is 0 if it is unknown. An empty `step` says that the last step has ended.
  std::function<void(std::string_view step, std::size_t done, std::size_t total)> progress;

  /// Polled often. Once it returns true, the work throws Cancelled.
  std::function<bool()> cancelled;

  std::size_t threads = 0;  // 0 for every core
};

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

/// Runs `work`, and any threads that it starts, under the monitor. Work without a monitor reports
/// nothing.
void run_monitored(const Monitor& monitor, const std::function<void()>& work);

/// Runs `work` with its notes going to `note` instead.
void redirect_notes(const std::function<void(const std::string&)>& note,
                    const std::function<void()>& work);

/// Wraps a task so that it runs under this thread's monitor, on whichever thread it lands.
std::function<void(std::size_t)> under_this_monitor(std::function<void(std::size_t)> task);

void check_cancelled();

void send_note(const std::string& message);

template <class... Args>
void note(fmt::format_string<Args...> message, Args&&... args) {
  send_note(fmt::format(message, std::forward<Args>(args)...));
}

/// Reports the progress of one long step. Nested steps are not reported.
class Progress {
 public:
  explicit Progress(std::string step, std::size_t total = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Safe on any thread. Throws if the work is cancelled.
  void advance(std::size_t count = 1);

 private:
  std::string step_;
  std::size_t total_;
  std::size_t done_ = 0;
  struct MonitorState* state_;  // null if this step is not reported
};

}  // namespace fstore
