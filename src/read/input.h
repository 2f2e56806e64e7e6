#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fstore::reading {

/// Writes some bytes, at most `size`, and says how many: 0 only at the end.
using Source = std::function<std::size_t(char* to, std::size_t size)>;

/// What a source throws for a fault at its next byte. `Input` adds the file and the line.
struct BadBytes : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A window that slides over a stream. Parsers look at `view()`, `consume` what they have
/// understood, and ask for `more()` if that is nothing. Only reading more ends a view's life.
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

  /// The same without counting lines.
  void skip(std::size_t size) { begin_ += size; }

  /// From now on, `more` and `sample` make do with what has come whenever `stalled` is true.
  void never_wait_while(std::function<bool()> stalled) { stalled_ = std::move(stalled); }

  /// Doubles the view, so that parsing it afresh each time stays linear. False if nothing was left.
  /// Throws if the view is already larger than a document may be.
  bool more();

  /// The view, with at least `size` bytes if the stream has them.
  std::string_view peek(std::size_t size);

  /// Like `peek`, but content with a whole line, so that it does not wait on someone typing.
  std::string_view peek_line(std::size_t size);

  /// The first 32 KB, to tell the format and the dialect by.
  std::string_view sample();

  /// Consumes a line, and returns it without its end, or the CR of a CRLF.
  std::optional<std::string_view> next_line(char line_end);

  /// All that is left, as one document.
  std::string_view rest();

  /// Moves bytes out as a `Source` does, without counting their lines.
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

/// LF, or CR if the text is from an old Mac: its first line ends so, and most others.
char line_end_of(std::string_view sample);

}  // namespace fstore::reading
