#pragma once

#include "store/store.h"

namespace fstore {

/// One web page, which needs no other file. It looks into `model`, or else one that it picks.
std::string render_report(Store& store, const std::optional<std::string>& model = {});

}  // namespace fstore
