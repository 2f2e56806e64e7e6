#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fstore::reading {

/// Writes up to `size` bytes to `to` and returns their number, which is 0 only at the end.
using Source = std::function<std::size_t(char* to, std::size_t size)>;

/// Thrown by a source whose next byte is invalid. `Input` adds the file name and line number.
struct BadBytes : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A sliding buffer over a stream. A parser inspects `view()`, calls `consume` for what it has
/// parsed, and calls `more()` if it needs more bytes. A view stays valid until more is read.
class Input {
 public:
  Input(std::string name, Source source) : name_(std::move(name)), source_(std::move(source)) {}

  const std::string& name() const { return name_; }
  std::string_view view() const { return {buffer_.get() + begin_, end_ - begin_}; }

  /// The line on which the view starts, from 1.
  std::size_t line() const { return line_; }

  /// Whether the view is known to reach the end of the stream.
  bool ended() const { return ended_; }

  void consume(std::size_t size);

  /// Like `consume`, but does not count lines.
  void skip(std::size_t size) { begin_ += size; }

  /// Makes `more` and `sample` use the bytes at hand, rather than block, while `stalled` is true.
  void never_wait_while(std::function<bool()> stalled) { stalled_ = std::move(stalled); }

  /// Doubles the view, so that repeated parsing takes linear time overall. Returns false at the end
  /// of the stream. Throws if the view already exceeds the size limit of a document.
  bool more();

  /// The view, with at least `size` bytes if the stream has them.
  std::string_view peek(std::size_t size);

  /// Like `peek`, but returns once it has a whole line, so that interactive input does not block.
  std::string_view peek_line(std::size_t size);

  /// The first 32 KB, for detecting the format and the dialect.
  std::string_view sample();

  /// Consumes a line, and returns it without its line ending (`line_end` or CRLF).
  std::optional<std::string_view> next_line(char line_end);

  /// All that is left, as one document.
  std::string_view rest();

  /// Consumes bytes into `to`, like a `Source`. Does not count lines.
  std::size_t read(char* to, std::size_t size);

 private:
  bool fill();
  std::string_view top_up(std::size_t size);

  std::string name_;
  Source source_;
  std::function<bool()> stalled_;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 1;
  bool ended_ = false;
};

/// A stream of bytes that the caller keeps alive.
Input input_of(std::string name, std::string_view bytes);

std::size_t count_lines(std::string_view text);

/// CR if the first line and most others end in a bare CR, as on classic Mac OS; otherwise LF.
char line_end_of(std::string_view sample);

}  // namespace fstore::reading
