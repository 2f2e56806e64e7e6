#include "cli/keyboard.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <utility>

#include "api/output_file.h"
#include "base/error.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr int forever = -1;

termios usual_settings;
std::array<struct sigaction, ending_signals.size()> usual_actions;

void restore_terminal() {
  tcsetattr(STDIN_FILENO, TCSANOW, &usual_settings);
  for (std::size_t i = 0; i < ending_signals.size(); ++i)
    sigaction(ending_signals[i], &usual_actions[i], nullptr);
}

/// The signal is blocked until this returns, and then reaches its usual handler.
void restore_and_pass_on(int signal) {
  restore_terminal();
  std::raise(signal);
}

}  // namespace

bool Keyboard::is_present() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

Keyboard::Keyboard() {
  if (tcgetattr(STDIN_FILENO, &usual_settings) != 0) fail("cannot read keys from this terminal");
  struct sigaction action {};
  action.sa_handler = restore_and_pass_on;
  for (std::size_t i = 0; i < ending_signals.size(); ++i) {
    sigaction(ending_signals[i], nullptr, &usual_actions[i]);
    if (usual_actions[i].sa_handler != SIG_IGN) sigaction(ending_signals[i], &action, nullptr);
  }
  termios settings = usual_settings;
  settings.c_lflag &= ~(ICANON | ECHO);
  settings.c_cc[VMIN] = 1;
  settings.c_cc[VTIME] = 0;
  settings.c_cc[VSUSP] = _POSIX_VDISABLE;  // a shell would resume the program with its own settings
  tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

Keyboard::~Keyboard() { restore_terminal(); }

std::optional<char> Keyboard::byte(int milliseconds) {
  if (pending_) return std::exchange(pending_, std::nullopt);
  pollfd input{STDIN_FILENO, POLLIN, 0};
  int ready = 0;
  do {
    ready = poll(&input, 1, milliseconds);
  } while (ready < 0 && errno == EINTR);
  char read_byte = 0;
  return ready > 0 && read(STDIN_FILENO, &read_byte, 1) == 1 ? std::optional(read_byte)
                                                             : std::nullopt;
}

std::optional<char> Keyboard::key() {
  constexpr char end_of_input = 4;  // Ctrl-D
  constexpr int moment = 50;
  while (true) {
    const std::optional<char> first = byte(forever);
    if (first == end_of_input) return std::nullopt;
    if (first != escape) return first == '\r' ? enter : first;
    // Other keys send sequences such as Escape [ 3 ~, whose digits must not choose a label.
    std::optional<char> next = byte(moment);
    if (const char second = next.value_or(0); second != '[' && second != 'O') {
      pending_ = next;
      return escape;
    }
    do {
      next = byte(moment);
    } while (next && *next < '@');
  }
}

void Keyboard::discard_keys() {
  pending_.reset();
  tcflush(STDIN_FILENO, TCIFLUSH);
}

std::string Keyboard::line() {
  std::string typed;
  std::fputs("\0337", stderr);  // saves the cursor's place
  for (std::optional<char> pressed; (pressed = key()) != enter;) {
    if (!pressed || pressed == escape) {
      typed.clear();
      break;
    }
    if (const char code = *pressed; code == '\b' || code == '\177') {
      while (!typed.empty() && !starts_code_point(typed.back())) typed.pop_back();
      if (!typed.empty()) typed.pop_back();
    } else if (static_cast<unsigned char>(code) >= ' ') {
      typed += code;
    }
    if (is_utf8(typed)) fmt::print(stderr, "\0338{}\033[K", printable(typed));
  }
  std::fputs("\n", stderr);
  return is_utf8(typed) ? typed : "";
}

}  // namespace fstore
