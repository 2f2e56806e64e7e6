#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "text/analysis.h"

namespace fstore {

class Utf8Breaks;

/// A range of bytes in a text.
struct Place {
  std::uint32_t begin;
  std::uint32_t end;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const Place&) const = default;
};

/// Finds the words of a text. Not thread-safe.
///
/// A word is a run of letters, digits and combining marks. It may hold an apostrophe between two
/// letters, and a point, comma or hyphen between two digits. Groups of digits with single spaces
/// between are one word if they have seven digits or more. `!` and `?` are words by themselves.
/// Scripts written without spaces are cut by ICU's dictionaries. With `Tokens::letters`, a word is
/// a run of letters and marks alone. If the analysis keeps symbols, each emoji and emoticon is a
/// word too, and a single letter keeps a `++` or `#` that follows it.
class WordFinder {
 public:
  explicit WordFinder(const Analysis& analysis);
  ~WordFinder();

  /// Valid until the next call. Bytes that are not UTF-8 separate words.
  const std::vector<Place>& find(std::string_view text);

 private:
  void add_unspaced(std::string_view text, Place run);

  Tokens tokens_;
  bool keeps_symbols_;
  bool normalizes_;
  std::string breaking_fingerprint_;
  std::unique_ptr<Utf8Breaks> dictionary_;  // made on first use, because loading it is slow
  std::vector<Place> words_;
};

/// The word with its case folded. It has no space, quotation mark or backslash, and may be empty.
std::string fold_word(std::string_view word, Casing casing = Casing::standard);

constexpr std::string_view number_placeholder = "<number>";

/// The placeholder for a word that must not become a term, such as an account number, or else "".
std::string_view placeholder_for(std::string_view folded_word);

}  // namespace fstore
