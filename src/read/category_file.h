#pragma once

#include <string>

#include "base/json.h"

namespace fstore {

/// Reads categories' descriptions by their names. The file is JSON, or has a category on each line:
/// its name, and then perhaps a description after a colon, a tab, a semicolon or a comma.
StringMap read_category_file(const std::string& path);

}  // namespace fstore
