#include "api/report/excerpt.h"

#include <algorithm>

#include "base/error.h"
#include "text/unicode.h"

namespace fstore {

namespace {

// In bytes.
constexpr std::size_t short_text = 400;
constexpr std::size_t opening = 100;
constexpr std::size_t context = 40;

/// An offset at or shortly before `at` that is between words, or at least between characters.
std::size_t cut_near(std::string_view text, std::size_t at) {
  const std::size_t space = text.find_last_of(" \n", at);
  if (space != text.npos && at - space < context / 2) return space;
  while (at > 0 && at < text.size() && !starts_code_point(text[at])) --at;
  return at;
}

/// Keeps about `head` bytes from the start and `tail` from the end.
std::string shortened(std::string_view text, std::size_t head, std::size_t tail) {
  if (text.size() <= head + tail + context) return std::string(text);
  return fmt::format("{} … {}", text.substr(0, cut_near(text, head)),
                     tail == 0 ? "" : text.substr(cut_near(text, text.size() - tail)));
}

}  // namespace

std::vector<Stretch> excerpt(std::string_view text, std::vector<Highlight> highlights) {
  std::ranges::stable_sort(highlights, {}, [](const Highlight& one) { return one.place.begin; });
  std::vector<Stretch> stretches;
  std::size_t done = 0;
  const auto add_plain = [&](std::size_t end, std::size_t tail) {
    const std::size_t head = text.size() <= short_text || highlights.empty() ? short_text
                             : done == 0                                     ? opening
                                                                             : context;
    if (end > done) stretches.push_back({shortened(text.substr(done, end - done), head, tail)});
  };
  for (const auto& [place, style] : highlights) {
    if (place.begin < done) continue;
    add_plain(place.begin, context);
    stretches.push_back({std::string(place.in(text)), style});
    done = place.end;
  }
  add_plain(text.size(), 0);
  return stretches;
}

}  // namespace fstore
