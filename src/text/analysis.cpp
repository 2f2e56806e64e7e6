#include "text/analysis.h"

#include <set>
#include <sstream>

#include "base/embedded.h"
#include "text/stemmer.h"
#include "text/unicode.h"
#include "text/words.h"

namespace fstore {

namespace {

using Stemming = AnalysisOptions::Stemming;

constexpr Choice<Stemming> stemmings[] = {
    {"snowball", Stemming::snowball}, {"porter", Stemming::porter}, {"none", Stemming::none}};
constexpr Choice<Tokens> token_kinds[] = {
    {"words", Tokens::words}, {"letters", Tokens::letters}, {"chars", Tokens::chars}};
constexpr Choice<bool> orders[] = {{"text", false}, {"sorted", true}};

std::string stop_list(const std::string& source, const FileReader& read) {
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

/// The options that are spelt alike when they are given and when they are stored.
template <class Settings>
OptionList shape_options(Settings& settings) {
  return {
      choice_option("tokens", "Unicode words and numbers, runs of letters, or single characters",
                    settings.tokens, token_kinds),
      number_option("ngrams", "N", "The longest n-gram", settings.ngrams, 1, max_ngram_length),
      choice_option("order", "The order of an n-gram's stems", settings.sorted, orders)};
}

}  // namespace

OptionList Analysis::options() {
  const auto text = [](std::string_view name, std::string& field) {
    return make_option(name, "TEXT", "", field, std::identity(), std::identity());
  };
  return OptionList{text("stemmer", stemmer), text("stopwords", stopwords)} + shape_options(*this);
}

Analysis Analysis::from_settings(std::string_view settings) {
  return parse_options<Analysis>(string_map_from_json(settings));
}

std::string Analysis::settings() const { return to_json(format_options(*this)); }

OptionList AnalysisOptions::options() {
  return OptionList{
             text_option("language", "NAME", "Language of the Snowball stemmer", language),
             choice_option("stemmer", "How words become stems", stemmer, stemmings),
             text_option("stopwords", "FILE",
                         "Words to drop: none, english, or a file with one per line", stopwords)} +
         shape_options(*this);
}

Analysis AnalysisOptions::analysis(const FileReader& read) const {
  const std::string spoken = fold_case(language);
  if (stemmer == Stemming::porter && spoken != "english")
    throw OptionError("stemmer", "porter is for English alone; use snowball for " + spoken);
  const std::string algorithm =
      stemmer == Stemming::snowball ? spoken : choice_name(stemmings, stemmer);
  const Stemmer known(algorithm);
  return {tokens == Tokens::chars ? "none" : algorithm, stop_list(stopwords, read), tokens, ngrams,
          sorted};
}

Option analysis_name_option(std::string& name) {
  return text_option("analysis", "NAME", "The analysis whose terms to use", name);
}

Option min_documents_option(std::optional<std::uint32_t>& count) {
  return number_option("min-documents", "N", "Leave out terms in fewer training documents", count,
                       1, 2e9);
}

}  // namespace fstore
