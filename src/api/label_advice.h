#pragma once

#include <string>
#include <vector>

#include "store/categories.h"

namespace fstore {

/// Notes on categories that look like slips in the file, one of each kind at most.
std::vector<std::string> label_advice(const CategoryNames& categories);

}  // namespace fstore
