#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/options.h"
#include "base/strings.h"
#include "text/fingerprint.h"
#include "text/unicode.h"

namespace fstore {

constexpr std::size_t max_ngram_length = 32;

enum class Tokens { words, letters, chars };

/// The settings for turning text into terms. They are self-contained: the stop list is included.
struct Analysis {
  std::string stemmer = "english";  // libstemmer's name for the algorithm, or "none"
  std::string stopwords;            // folded, in byte order, with a space between them
  Tokens tokens = Tokens::words;
  std::size_t ngrams = 2;
  bool sorted = false;
  Casing casing = Casing::standard;
  bool symbols = true;     // whether emoji, emoticons and names such as C++ are words
  bool normalizes = true;  // whether to normalise unspaced scripts before segmenting them
  Fingerprint fingerprint;

  /// Whether the stemmer on this machine matches the fingerprint. This is cheap.
  bool has_local_stemmer() const;

  /// A copy with the fingerprint of the locally installed libraries.
  Analysis with_local_fingerprint() const;

  /// An analysis is stored as a JSON object of these options, with the fingerprint filled in. If
  /// absent, `casing`, `symbols` and `segmentation` are read as `standard`, `drop` and `raw`.
  OptionList options();
  static Analysis from_settings(std::string_view settings);
  std::string settings() const;

  bool operator==(const Analysis&) const = default;
};

/// The casing rules of a language, given its Snowball name in any letter case.
Casing casing_of(std::string_view language);

/// Gives the content of a named file, or throws.
using FileReader = std::function<std::string(const std::string& name)>;

/// An analysis as a user asks for it.
struct AnalysisOptions {
  enum class Stemming { snowball, porter, none };

  std::optional<std::string> language;  // English, unless `adopt_language` finds another
  Stemming stemmer = Stemming::snowball;
  std::string stopwords = "none";  // "none", "english", or the name of a file
  Tokens tokens = Tokens::words;
  std::size_t ngrams = 2;
  bool sorted = false;
  std::optional<Casing> casing;    // by default that of the language
  std::optional<bool> symbols;     // by default kept, except with Tokens::letters
  std::optional<bool> normalizes;  // true by default

  OptionList options();
  bool has_stop_list_file() const { return stopwords != "none" && stopwords != "english"; }
  Analysis analysis(const FileReader& read = read_file) const;

  /// Whether these options describe the stored analysis. An unset `casing`, `symbols` or
  /// `normalizes` also matches the value implied by stored settings that lack that option.
  bool describes(const Analysis& stored, const FileReader& read = read_file) const;

  /// A copy with the defaults that depend on other options filled in.
  AnalysisOptions completed() const;
};

// Options that ranking and training share.
Option analysis_name_option(std::string& name);
Option min_documents_option(std::optional<std::uint32_t>& count);

}  // namespace fstore
