#pragma once

#include <string>

// Both are generated from the verbs' declarations, so they are always up to date.

namespace fstore {

/// fstore(1), in troff.
std::string man_page();

/// A script for bash to source.
std::string bash_completion();

}  // namespace fstore
