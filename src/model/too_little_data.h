#pragma once

#include "base/error.h"

namespace fstore {

/// A fit failed for want of documents, and the same recipe may work on more.
struct TooLittleData : Error {
  using Error::Error;
};

}  // namespace fstore
