#include "read/input.h"

#include <algorithm>
#include <cstdint>

#include "base/error.h"
#include "read/limits.h"

namespace fstore::reading {

namespace {

// Small enough to stay in the cache while it is checked, parsed and copied out.
constexpr std::size_t chunk_bytes = std::size_t{64} * 1024;

}  // namespace

std::size_t count_lines(std::string_view text) {
  // Counting in one byte lets the compiler compare a whole vector at a time.
  constexpr std::size_t block = 240;
  std::size_t total = 0;
  for (; !text.empty(); text.remove_prefix(std::min(block, text.size()))) {
    std::uint8_t count = 0;
    for (const char c : text.substr(0, block)) count += c == '\n';
    total += count;
  }
  return total;
}

char line_end_of(std::string_view sample) {
  const std::size_t after = sample.find_first_not_of('\r', sample.find_first_of("\r\n"));
  if (after == sample.npos || sample[after] == '\n') return '\n';
  const std::size_t returns = std::ranges::count(sample, '\r');
  return returns > count_lines(sample) ? '\r' : '\n';
}

void Input::consume(std::size_t size) {
  line_ += count_lines(view().substr(0, size));
  begin_ += size;
}

bool Input::fill() {
  if (ended_) return false;
  if (capacity_ - end_ < chunk_bytes) {
    const std::string_view kept = view();
    if (capacity_ < kept.size() + chunk_bytes) {
      capacity_ = std::min(2 * kept.size(), max_document_bytes + chunk_bytes) + 2 * chunk_bytes;
      auto larger = std::unique_ptr<char[]>(new char[capacity_]);  // not zeroed
      std::ranges::copy(kept, larger.get());
      buffer_ = std::move(larger);
    } else {
      std::ranges::copy(kept, buffer_.get());
    }
    begin_ = 0;
    end_ = kept.size();
  }
  try {
    const std::size_t size = source_(buffer_.get() + end_, chunk_bytes);
    end_ += size;
    ended_ = size == 0;
  } catch (const BadBytes& fault) {
    fail("{}:{}: {}", name_, line_ + count_lines(view()), fault.what());
  }
  return !ended_;
}

bool Input::more() {
  const std::size_t size = view().size();
  if (size > max_document_bytes) {
    fail(
        "{}:{}: a document may take {} MB and this one is longer; "
        "look for an unclosed quote, or split it",
        name_, line_, max_document_bytes / megabyte);
  }
  return fill() && !top_up(std::min(2 * size, max_document_bytes) + 1).empty();
}

std::string_view Input::top_up(std::size_t size) {
  while (view().size() < size && !(stalled_ && stalled_()) && fill()) {
  }
  return view();
}

std::string_view Input::sample() {
  constexpr std::size_t size = 32'768;
  peek_line(size);
  return top_up(size).substr(0, size);
}

std::string_view Input::peek(std::size_t size) {
  while (view().size() < size && fill()) {
  }
  return view();
}

std::string_view Input::peek_line(std::size_t size) {
  while (view().size() < size && view().find('\n') == std::string_view::npos && fill()) {
  }
  return view();
}

std::optional<std::string_view> Input::next_line(char line_end) {
  std::size_t end = 0;
  while ((end = view().find(line_end)) == std::string_view::npos && more()) {
  }
  if (view().empty()) return std::nullopt;
  std::string_view text = view().substr(0, end);
  begin_ += std::min(text.size() + 1, view().size());
  ++line_;
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

std::string_view Input::rest() {
  while (more()) {
  }
  return view();
}

std::size_t Input::read(char* to, std::size_t size) {
  if (view().empty()) return ended_ ? 0 : source_(to, size);
  const std::size_t moved = view().copy(to, size);
  begin_ += moved;
  return moved;
}

Input input_of(std::string name, std::string_view bytes) {
  return {std::move(name), [bytes](char* to, std::size_t size) mutable {
            const std::size_t moved = bytes.copy(to, size);
            bytes.remove_prefix(moved);
            return moved;
          }};
}

}  // namespace fstore::reading
