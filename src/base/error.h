#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace fstore {

/// An error that the user can fix. Its one-line message says where, what failed and what to try.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace fstore
