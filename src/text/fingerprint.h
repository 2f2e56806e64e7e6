#pragma once

#include <string>
#include <string_view>

namespace fstore {

/// Hashes of what Snowball and ICU produce for fixed sample texts. Another library version may turn
/// the same text into different terms, which a trained model would not recognise. A hash is empty
/// if it was not recorded, or if the analysis does not use that step.
struct Fingerprint {
  std::string stemming;
  std::string folding;
  std::string breaking;  // of scripts that are written without spaces

  /// An empty hash matches any other.
  bool operator==(const Fingerprint& other) const;
};

// The local libraries' hashes. Each is computed on first use, because ICU's data loads slowly.
const std::string& stemming_fingerprint(const std::string& algorithm);
const std::string& folding_fingerprint();
const std::string& breaking_fingerprint();

/// The stemming hash of Snowball 2.2, or empty if it is not known.
std::string snowball_2_2_fingerprint(std::string_view algorithm);

/// Throws if the recorded hash is not empty and differs from the local one.
void require_fingerprint(std::string_view recorded, std::string_view here,
                         std::string_view library);

}  // namespace fstore
