#pragma once

#include "render/figure.h"

namespace fstore {

/// A whole SVG document, with no script and nothing from outside. Bars are horizontal, so that long
/// names can be read. Lines differ in their dashes too, for printing in grey.
std::string to_svg(const Table& table, const Figure& figure);

}  // namespace fstore
