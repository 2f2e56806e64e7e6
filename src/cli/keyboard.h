#pragma once

#include <optional>
#include <string>

namespace fstore {

/// Reads single key presses from the terminal on standard input. The terminal's settings are put
/// back on destruction, and when a signal ends the program. Only one may exist at a time.
class Keyboard {
 public:
  static constexpr char enter = '\n';
  static constexpr char escape = '\033';

  /// Whether standard input and standard error are a terminal.
  static bool is_present();

  Keyboard();
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// Waits for a key. Arrows and function keys are passed over. Nothing at the end of the input.
  std::optional<char> key();

  /// Reads and echoes a line. Empty if Escape cancels it, or the input ends.
  std::string line();

  /// Forgets the keys that were pressed and have not been read.
  void discard_keys();

 private:
  std::optional<char> byte(int milliseconds);

  std::optional<char> pending_;
};

}  // namespace fstore
