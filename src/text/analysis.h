#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/flags.h"
#include "base/strings.h"

namespace fstore {

namespace option {
constexpr Flag language{"language", "NAME", "Language of the Snowball stemmer", "english"};
constexpr Flag stemmer{"stemmer", "snowball|porter|none", "How words become stems", "snowball"};
constexpr Flag stopwords{"stopwords", "FILE",
                         "Words to drop: none, english, or a file with one per line", "none"};
constexpr Flag tokens{"tokens", "words|letters|chars",
                      "Unicode words and numbers, runs of letters, or single characters", "words"};
constexpr Flag ngrams{"ngrams", "N", "The longest n-gram", "2"};
constexpr Flag order{"order", "text|sorted", "The order of an n-gram's stems", "text"};
}  // namespace option

const FlagList& analysis_options();

/// Whether a value of `option::stopwords` names a file, rather than a built-in list.
bool is_stop_list_file(std::string_view source);

constexpr std::size_t max_ngram_length = 32;

enum class Tokens { words, letters, chars };

/// A way of cutting text into terms. It holds all that it needs, the stop list included.
struct Analysis {
  std::string stemmer = "english";  // libstemmer's name for the algorithm, or "none"
  std::string stopwords;            // folded, in byte order, with a space between them
  Tokens tokens = Tokens::words;
  std::size_t ngrams = 2;
  bool sorted = false;

  /// If the options name a file as the stop list, `read` gives its content.
  static Analysis from_options(
      const Options& options,
      const std::function<std::string(const std::string&)>& read = read_file);

  /// The stored form: a JSON object.
  static Analysis from_settings(std::string_view settings);
  std::string settings() const;

  bool operator==(const Analysis&) const = default;
};

}  // namespace fstore
