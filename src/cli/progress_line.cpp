#include "cli/progress_line.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <cstdio>

#include "api/output_file.h"

namespace fstore {

namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> has_text = false;
Clock::time_point started;
Clock::time_point shown;

}  // namespace

void show_progress(std::string_view step, std::size_t done, std::size_t total) {
  const auto now = Clock::now();
  if (step.empty()) wipe_progress();
  if (done == 0) started = shown = now;
  if (now - shown < std::chrono::milliseconds(200)) return;
  shown = now;
  const double seconds = std::chrono::duration<double>(now - started).count();
  const std::string state = total < done
                                ? fmt::format("{} so far", done)
                                : fmt::format("{}%, about {:.0f} s left", 100 * done / total,
                                              seconds * (total - done) / done);
  std::fputs(fmt::format("\r{}: {}\033[K", printable(step), state).c_str(), stderr);
  has_text = true;
}

void wipe_progress() {
  if (has_text.exchange(false)) std::fputs("\r\033[K", stderr);
}

}  // namespace fstore
