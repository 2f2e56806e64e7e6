#include "cli/interrupt.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>

#include "api/output_file.h"
#include "store/store.h"

namespace fstore {

namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
constexpr std::string_view marker = "--after-signal";
constexpr std::string_view new_file = "new";

// Never freed, because a signal may come while the program is ending.
const std::string* store = nullptr;
bool store_is_new = false;

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(signal);
}

void start_again(int signal) {
  const char digits[] = {static_cast<char>('0' + signal / 10), static_cast<char>('0' + signal % 10),
                         '\0'};
  execl("/proc/self/exe", "fstore", marker.data(), digits, store->c_str(),
        store_is_new ? new_file.data() : "old", nullptr);
  end_by(signal);
}

}  // namespace

void undo_on_interrupt(const std::string& store_path) {
  std::error_code unknown;
  store = new std::string(store_path);
  store_is_new = !std::filesystem::exists(store_path, unknown) && !unknown;
  std::set_terminate([] { start_again(SIGABRT); });
  struct sigaction action {};
  action.sa_handler = start_again;
  sigemptyset(&action.sa_mask);
  // The new image inherits the mask, so a second Ctrl-C cannot interrupt the recovery.
  for (const int signal : signals) sigaddset(&action.sa_mask, signal);
  for (const int signal : signals) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // respect nohup
  }
}

void finish_interrupt(int count, const char* const* words) {
  if (count != 5 || words[1] != marker) return;
  discard_drafts();
  Store::recover(words[3], words[4] == new_file);
  if (isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
  const int signal = std::atoi(words[2]);
  if (signal == SIGABRT) {
    fmt::print(stderr, "fstore: stopped, most likely {}\n", out_of_resources);
    std::_Exit(1);
  }
  std::fputs("fstore: interrupted; any unfinished step was undone\n", stderr);
  end_by(signal);
}

}  // namespace fstore
