#include "api/label_advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "read/advice.h"

namespace fstore {

std::vector<std::string> label_advice(const CategoryNames& categories) {
  const auto& names = categories.by_folded();
  const auto is_category = [&](std::string_view name) { return names.contains(trim(name)); };
  std::string missing;
  std::string joined;
  std::string stopped;
  for (const auto& [folded, spelling] : names) {
    if (spelling == "NA") missing = "'NA' is kept as a category; blank it if it means no label";
    for (const std::string_view separator : {",", ";"}) {
      const std::vector<std::string_view> parts = split(folded, separator);
      if (parts.size() < 2 || !std::ranges::all_of(parts, is_category)) continue;
      joined = fmt::format(
          "'{}' is one category, though its parts are categories too; to split such cells, ingest "
          "into a new store with --label-separator '{}'",
          reading::excerpt(spelling), separator);
    }
    if (folded.ends_with('.') && is_category(folded.substr(0, folded.size() - 1))) {
      stopped = fmt::format("'{}' differs from another category only by its full stop",
                            reading::excerpt(spelling));
    }
  }
  std::vector<std::string> notes{missing, joined, stopped};
  std::erase(notes, "");
  return notes;
}

}  // namespace fstore
