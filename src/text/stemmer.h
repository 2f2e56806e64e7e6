#pragma once

#include <memory>
#include <string>
#include <string_view>

struct sb_stemmer;

namespace fstore {

/// One of libstemmer's algorithms, or "none". Not thread-safe.
class Stemmer {
 public:
  /// Throws, listing the algorithms, if there is none of that name.
  explicit Stemmer(const std::string& algorithm);

  /// Valid until the next call. A word that would be stemmed to nothing stays as it is.
  std::string_view stem(std::string_view folded_word);

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
};

}  // namespace fstore
