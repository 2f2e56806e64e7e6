#pragma once

#include <string>
#include <string_view>

namespace fstore {

/// How the libraries under an analysis behave: for each job, a hash of what they make of a fixed
/// sample. Another version of Snowball or ICU may give other terms for the same text, which a model
/// would not know. A part is empty if it was not recorded, or if the analysis has no use for it.
struct Fingerprint {
  std::string stemming;
  std::string folding;
  std::string breaking;  // of scripts that are written without spaces

  /// An empty part agrees with any other.
  bool operator==(const Fingerprint& other) const;
};

// The parts on this machine. Each is computed on first use, because loading ICU's data is slow.
const std::string& stemming_fingerprint(const std::string& algorithm);
const std::string& folding_fingerprint();
const std::string& breaking_fingerprint();

/// The part that Snowball 2.2 gives, or empty if it is not known.
std::string snowball_2_2_fingerprint(std::string_view algorithm);

/// Throws if the recorded part is neither empty nor this machine's.
void require_fingerprint(std::string_view recorded, std::string_view here,
                         std::string_view library);

}  // namespace fstore
