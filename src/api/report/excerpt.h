#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/words.h"

namespace fstore {

struct Highlight {
  Place place;
  std::string_view style;
};

/// A stretch of text, with no style unless it is highlighted.
struct Stretch {
  std::string text;
  std::string_view style;
};

/// A short text whole, or else its opening and what surrounds each highlight, with "…" for the
/// gaps. No character is cut in two. Of overlapping highlights, the one that starts first is kept.
std::vector<Stretch> excerpt(std::string_view text, std::vector<Highlight> highlights);

}  // namespace fstore
