#pragma once

#include "base/flags.h"

namespace fstore::option {

constexpr Flag model_name{"name", "NAME", "The model's name; one of that name is replaced",
                          "default"};
constexpr Flag all{"all", "", "After scoring the test split, fit again on every labelled document"};
constexpr Flag figures_only{"figures-only", "", "Keep the model's figures, but not its weights"};

}  // namespace fstore::option
