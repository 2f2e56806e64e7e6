#include "text/analysis.h"

#include <set>
#include <sstream>

#include "base/embedded.h"
#include "base/error.h"
#include "base/strings.h"
#include "text/stemmer.h"
#include "text/unicode.h"
#include "text/words.h"

namespace fstore {

namespace {

std::string stop_list(const std::string& source,
                      const std::function<std::string(const std::string&)>& read) {
  if (source == "none") return "";
  const std::string text =
      source == "english" ? std::string(embedded("src/text/english_stopwords.txt")) : read(source);
  if (!is_utf8(text)) fail("{}: expected a stop list in UTF-8; save it again as that", source);
  std::set<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.insert(fold_word(word));
  words.erase("");
  return join(words, " ");
}

/// The settings that are spelt alike as options and when stored.
Analysis with_shape(Analysis analysis, const Options& options) {
  analysis.tokens = static_cast<Tokens>(options.choice(option::tokens));
  analysis.ngrams = options.integer(option::ngrams, 1, max_ngram_length);
  analysis.sorted = options.choice(option::order) == 1;
  if (analysis.tokens == Tokens::chars) analysis.stemmer = "none";
  return analysis;
}

}  // namespace

const FlagList& analysis_options() {
  static const FlagList list{option::language, option::stemmer, option::stopwords,
                             option::tokens,   option::ngrams,  option::order};
  return list;
}

bool is_stop_list_file(std::string_view source) { return source != "none" && source != "english"; }

Analysis Analysis::from_options(const Options& options,
                                const std::function<std::string(const std::string&)>& read) {
  const std::string language = fold_case(options.text(option::language));
  const bool snowball = options.choice(option::stemmer) == 0;
  const std::string stemmer = snowball ? language : options.text(option::stemmer);
  if (stemmer == "porter" && language != "english") {
    fail("--stemmer porter is for English alone; use --stemmer snowball for {}", language);
  }
  const Stemmer known(stemmer);
  return with_shape({stemmer, stop_list(options.text(option::stopwords), read)}, options);
}

Analysis Analysis::from_settings(std::string_view settings) {
  const Options stored(string_map_from_json(settings));
  return with_shape({stored.text(option::stemmer), stored.text(option::stopwords)}, stored);
}

std::string Analysis::settings() const {
  const auto token_names = split(option::tokens.value, "|");
  return to_json(Options()
                     .set(option::stemmer, stemmer)
                     .set(option::stopwords, stopwords)
                     .set(option::tokens, std::string(token_names[static_cast<int>(tokens)]))
                     .set(option::ngrams, std::to_string(ngrams))
                     .set(option::order, sorted ? "sorted" : "text")
                     .given());
}

}  // namespace fstore
