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

/// Returns a short text whole. A long text is reduced to its opening and the context of each
/// highlight, with "…" for gaps, at character boundaries. If highlights overlap, the first is kept.
std::vector<Stretch> excerpt(std::string_view text, std::vector<Highlight> highlights);

}  // namespace fstore
