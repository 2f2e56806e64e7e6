#pragma once

#include <string>

namespace fstore {

/// Names the process that has the store locked, as well as the system can tell. Call it only with
/// the store closed: closing any descriptor of a file drops this process's locks on it.
std::string lock_holder(const std::string& path);

}  // namespace fstore
