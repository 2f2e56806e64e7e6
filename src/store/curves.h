#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/learning_curve.h"
#include "store/connection.h"

// The table `curve_points`.

namespace fstore {

/// Replaces the stored curve. `model` is the one whose options were used.
void save_curve(Connection& db, const std::vector<CurvePoint>& points,
                const std::optional<std::string>& model, std::string_view basis);

/// The figures of the view `learning_curve`, from the fewest documents to the most.
Table curve_rows(Connection& db);

}  // namespace fstore
