#pragma once

#include <map>
#include <string>

#include "base/labels.h"

namespace fstore::report {

/// For a category that no document has.
constexpr const char* no_colour = "#9aa5b1";

/// A CSS colour for each category. It follows from the name, so that it lasts from one report to
/// the next, except that the largest categories are given different colours from each other.
std::map<std::string, std::string> category_colours(const Labels& labels);

}  // namespace fstore::report
