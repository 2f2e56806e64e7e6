#pragma once

#include <cstddef>
#include <string_view>

namespace fstore {

/// For `Monitor::progress`: shows a long step on one line of standard error.
void show_progress(std::string_view step, std::size_t done, std::size_t total);

/// Clears that line, so that other output can take its place.
void wipe_progress();

}  // namespace fstore
