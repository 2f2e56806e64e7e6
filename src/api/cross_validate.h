#pragma once

#include "api/evaluate.h"
#include "model/cross_validation.h"

namespace fstore {

/// Cross-validates a stored model's recipe on its training split, and saves the result if possible.
/// `options.folds` must be set.
CrossValidation cross_validate(Store& store, const EvaluateOptions& options);

/// Cross-validates two models' recipes on the same folds. `options.folds` must be set.
std::vector<Comparison> compare_by_folds(Store& store, const std::string& a, const std::string& b,
                                         const CompareOptions& options);

}  // namespace fstore
