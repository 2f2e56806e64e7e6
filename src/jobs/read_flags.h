#pragma once

#include "base/flags.h"
#include "read/options.h"

namespace fstore {

inline const FlagList& read_options() {
  static ReadOptions defaults;
  static const OptionList options = defaults.options();
  static const FlagList flags = [] {
    FlagList list;
    for (const Option& option : options)
      list.push_back({option.name, option.value, option.help, option.fallback});
    return list;
  }();
  return flags;
}

inline ReadOptions read_options_of(const Options& options) {
  return parse_options<ReadOptions>(options.only(read_options()).given());
}

}  // namespace fstore
