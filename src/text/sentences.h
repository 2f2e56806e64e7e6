#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "text/words.h"

namespace fstore {

/// A phrase with the rest of its sentence, on one line.
struct InContext {
  std::string before;
  std::string wording;
  std::string after;
};

/// Not thread-safe.
class SentenceFinder {
 public:
  SentenceFinder();
  ~SentenceFinder();

  /// At most `reach` bytes are taken from either side.
  InContext around(std::string_view text, Place place, std::size_t reach);

 private:
  std::unique_ptr<Utf8Breaks> breaks_;
};

}  // namespace fstore
