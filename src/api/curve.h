#pragma once

#include "model/learning_curve.h"
#include "store/store.h"

namespace fstore {

struct CurveOptions {
  std::optional<std::string> model;  // `default` if unset
  std::size_t points = 5;
  std::size_t repeats = 3;
  std::uint32_t seed = 0;

  OptionList options();
};

/// Measures the learning curve of a stored model's options, or of the default options, and notes
/// whether more labels are worth getting. Saves it as the view `learning_curve` if the store is
/// writable, and otherwise goes on with a copy that has it.
std::vector<CurvePoint> curve(Store& store, const CurveOptions& options = {});

}  // namespace fstore
