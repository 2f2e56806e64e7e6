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
constexpr Choice<Casing> casings[] = {{"standard", Casing::standard}, {"turkish", Casing::turkish}};
constexpr Choice<bool> symbol_rules[] = {{"keep", true}, {"drop", false}};
constexpr Choice<bool> segmentations[] = {{"normalized", true}, {"raw", false}};

std::string stop_list(const std::string& source, Casing casing, const FileReader& read) {
  if (source == "none") return "";
  const std::string text =
      source == "english" ? std::string(embedded("src/text/english_stopwords.txt")) : read(source);
  if (!is_utf8(text))
    fail("{}: expected a stop list in UTF-8; save the file with that encoding", source);
  std::set<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.insert(fold_word(word, casing));
  words.erase("");
  return join(words, " ");
}

/// The options that have the same form in user input and in stored settings.
template <class Settings>
OptionList shape_options(Settings& settings) {
  return {
      choice_option("tokens", "Unicode words and numbers, runs of letters, or single characters",
                    settings.tokens, token_kinds),
      number_option("ngrams", "N", "The longest n-gram", settings.ngrams, 1, max_ngram_length),
      choice_option("order", "The order of an n-gram's stems", settings.sorted, orders),
      choice_option("casing",
                    "Whether I is the capital of i or of ı; by default as in the language",
                    settings.casing, casings),
      choice_option("symbols",
                    "Whether emoji, emoticons, C++ and C# are words; by default they are",
                    settings.symbols, symbol_rules),
      choice_option("segmentation",
                    "Whether Japanese is normalised before it is tokenised; by default it is",
                    settings.normalizes, segmentations)};
}

}  // namespace

OptionList Analysis::options() {
  const auto text = [](std::string_view name, std::string& field) {
    return make_option(name, "TEXT", "", field, std::identity(), std::identity());
  };
  return OptionList{text("stemmer", stemmer), text("stopwords", stopwords),
                    text_option("stemming-fingerprint", "HASH", "", fingerprint.stemming),
                    text_option("folding-fingerprint", "HASH", "", fingerprint.folding),
                    text_option("breaking-fingerprint", "HASH", "", fingerprint.breaking)} +
         shape_options(*this);
}

Analysis Analysis::from_settings(std::string_view settings) {
  Analysis analysis{.symbols = false, .normalizes = false};
  parse_options(analysis.options(), string_map_from_json(settings));
  return analysis;
}

bool Analysis::has_local_stemmer() const {
  return fingerprint == Fingerprint{.stemming = stemming_fingerprint(stemmer)};
}

Analysis Analysis::with_local_fingerprint() const {
  Analysis local = *this;
  local.fingerprint = {stemming_fingerprint(stemmer), folding_fingerprint(),
                       tokens == Tokens::words ? breaking_fingerprint() : ""};
  return local;
}

std::string Analysis::settings() const {
  StringMap recorded = format_options(*this);
  // The local fingerprint takes milliseconds to compute, and a stored analysis has its own.
  if (fingerprint.folding.empty()) recorded.merge(format_options(with_local_fingerprint()));
  return to_json(recorded);
}

Casing casing_of(std::string_view language) {
  return is_one_of(fold_case(language), "turkish tr tur") ? Casing::turkish : Casing::standard;
}

OptionList AnalysisOptions::options() {
  return OptionList{
             text_option("language", "NAME",
                         "Language of the Snowball stemmer; by default English, or in a new store "
                         "or a fit that of the texts",
                         language),
             choice_option("stemmer", "How words become stems", stemmer, stemmings),
             text_option("stopwords", "FILE",
                         "Words to drop: none, english, or a file with one per line", stopwords)} +
         shape_options(*this);
}

Analysis AnalysisOptions::analysis(const FileReader& read) const {
  const std::string spoken = fold_case(language.value_or("english"));
  if (stemmer == Stemming::porter && spoken != "english")
    throw OptionError("stemmer", "porter is for English alone; use snowball for " + spoken);
  const std::string algorithm =
      stemmer == Stemming::snowball ? spoken : choice_name(stemmings, stemmer);
  const Stemmer known(algorithm);
  const Casing cased = casing.value_or(casing_of(spoken));
  return {.stemmer = tokens == Tokens::chars ? "none" : algorithm,
          .stopwords = stop_list(stopwords, cased, read),
          .tokens = tokens,
          .ngrams = ngrams,
          .sorted = sorted,
          .casing = cased,
          .symbols = tokens != Tokens::letters && symbols.value_or(true),
          .normalizes = normalizes.value_or(true)};
}

bool AnalysisOptions::describes(const Analysis& stored, const FileReader& read) const {
  AnalysisOptions earlier = *this;
  earlier.casing = casing.value_or(Casing::standard);
  earlier.symbols = symbols.value_or(false);
  earlier.normalizes = normalizes.value_or(false);
  // A pipe can be read only once.
  const std::string list = has_stop_list_file() ? read(stopwords) : "";
  const auto reread = [&](const std::string& /*name*/) -> const std::string& { return list; };
  return analysis(reread) == stored || earlier.analysis(reread) == stored;
}

AnalysisOptions AnalysisOptions::completed() const {
  const Analysis made = analysis([](const std::string& /*name*/) { return ""; });
  AnalysisOptions all = *this;
  all.language = language.value_or("english");
  all.casing = made.casing;
  all.symbols = made.symbols;
  all.normalizes = made.normalizes;
  return all;
}

Option analysis_name_option(std::string& name) {
  return text_option("analysis", "NAME", "The analysis whose terms to use", name);
}

Option min_documents_option(std::optional<std::uint32_t>& count) {
  return number_option("min-documents", "N", "Leave out terms in fewer training documents", count,
                       1, 2e9);
}

}  // namespace fstore
