#pragma once

#include "base/options.h"
#include "base/strings.h"

namespace fstore {

/// An option that takes NAME=VALUE, and may be repeated.
inline Option pairs_option(std::string_view name, std::string_view help, StringMap& field) {
  // The values of a repeated option arrive joined by line breaks.
  const auto parse = [&field](const std::string& all) {
    for (const std::string_view given : split(all, "\n")) {
      const std::size_t at = given.find('=');
      if (at == given.npos) fail("expected NAME=VALUE, found '{}'", given);
      field[std::string(given.substr(0, at))] = given.substr(at + 1);
    }
  };
  return {name, "NAME=VALUE...", help, parse};
}

}  // namespace fstore
