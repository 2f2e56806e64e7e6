#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "store/store.h"

namespace fstore {

/// What the template shows: the rows of each query of queries/report/ under its name, with phrases,
/// curves and highlights added. It looks into `model`, or else one that it picks. Writes nothing.
nlohmann::json report_contents(Store& store, const std::optional<std::string>& model);

}  // namespace fstore
