#pragma once

#include "store/store.h"

namespace fstore {

/// A self-contained web page, with details of `model` or of one chosen by featured.sql.
std::string render_report(Store& store, const std::optional<std::string>& model = {});

}  // namespace fstore
