#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/options.h"
#include "base/strings.h"

namespace fstore {

constexpr std::size_t max_ngram_length = 32;

enum class Tokens { words, letters, chars };

/// A way of cutting text into terms. It holds all that it needs, the stop list included.
struct Analysis {
  std::string stemmer = "english";  // libstemmer's name for the algorithm, or "none"
  std::string stopwords;            // folded, in byte order, with a space between them
  Tokens tokens = Tokens::words;
  std::size_t ngrams = 2;
  bool sorted = false;

  /// Its stored form is these options as a JSON object.
  OptionList options();
  static Analysis from_settings(std::string_view settings);
  std::string settings() const;

  bool operator==(const Analysis&) const = default;
};

/// Gives the content of a named file, or throws.
using FileReader = std::function<std::string(const std::string& name)>;

/// An analysis as a user asks for it.
struct AnalysisOptions {
  enum class Stemming { snowball, porter, none };

  std::string language = "english";
  Stemming stemmer = Stemming::snowball;
  std::string stopwords = "none";  // "none", "english", or the name of a file
  Tokens tokens = Tokens::words;
  std::size_t ngrams = 2;
  bool sorted = false;

  OptionList options();
  bool has_stop_list_file() const { return stopwords != "none" && stopwords != "english"; }
  Analysis analysis(const FileReader& read = read_file) const;
};

// Options that ranking and training share.
Option analysis_name_option(std::string& name);
Option min_documents_option(std::optional<std::uint32_t>& count);

}  // namespace fstore
