#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "store/store.h"

namespace fstore {

/// The template's data: the rows of each query of queries/report/ under its name, plus phrases,
/// curves and highlights for `model` (by default, the choice of featured.sql). Writes nothing.
nlohmann::json report_contents(Store& store, const std::optional<std::string>& model);

}  // namespace fstore
