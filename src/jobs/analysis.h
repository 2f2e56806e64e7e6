#pragma once

#include <string>

#include "base/flags.h"
#include "store/names.h"

namespace fstore {

namespace option {
constexpr Flag analysis{"analysis", "NAME", "The analysis whose terms to use", "default"};
}

/// Makes an analysis and applies it to every document, unless the store has the same one under
/// that name already. Throws if it has another, because an analysis never changes. `options` go on
/// record as what made it.
StoredAnalysis ensure_analysis(Database db, const std::string& name, const Analysis& analysis,
                               const Options& options);

}  // namespace fstore
