#include "text/language.h"

#include <cld2/public/compact_lang_det.h>
#include <libstemmer.h>

#include <algorithm>

namespace fstore {

namespace {

/// The starts of some texts, evenly spaced among them. It is valid UTF-8.
std::string language_sample(std::span<const Text> texts) {
  constexpr std::size_t most_texts = 100;
  constexpr std::size_t bytes = 10'000;
  const std::size_t count = std::min(texts.size(), most_texts);
  std::string sample;
  for (std::size_t i = 0; i < count; ++i) {
    const Text& chosen = texts[i * texts.size() / count];
    const std::string_view text = chosen.text.empty() ? chosen.title : chosen.text;
    for (std::size_t begin = 0, end = 0; begin < std::min(text.size(), bytes / count);
         begin = end) {
      // CLD2 refuses control characters and the like, which say nothing of the language anyway.
      const int point = next_code_point(text, end);
      const bool is_plain = (point > ' ' && point < 0x7F) || (point >= 0xA0 && point < 0xD800);
      sample += is_plain ? text.substr(begin, end - begin) : " ";
    }
    sample += ' ';
  }
  return sample;
}

/// CLD2's name for the sample's language, case-folded, or "" if it is in doubt.
std::string plain_language(const std::string& sample) {
  constexpr int least_bytes = 300;
  constexpr int least_percent = 80;
  CLD2::Language languages[3] = {};
  int percents[3] = {};
  double scores[3] = {};
  int bytes = 0;
  int valid_bytes = 0;
  bool reliable = false;
  CLD2::ExtDetectLanguageSummaryCheckUTF8(sample.c_str(), sample.size(), true, nullptr, 0,
                                          languages, percents, scores, nullptr, &bytes, &reliable,
                                          &valid_bytes);
  if (!reliable || bytes < least_bytes || percents[0] < least_percent) return "";
  return fold_case(CLD2::LanguageName(languages[0]));
}

}  // namespace

bool leaves_language_open(const AnalysisOptions& options) {
  return !options.language && options.stemmer == AnalysisOptions::Stemming::snowball &&
         options.tokens != Tokens::chars && options.stopwords != "english";
}

bool is_other_language(std::span<const Text> texts) {
  const std::string language = plain_language(language_sample(texts));
  return !language.empty() && language != "english";
}

bool adopt_language(AnalysisOptions& options, std::span<const Text> texts) {
  if (!leaves_language_open(options)) return false;
  const std::string language = plain_language(language_sample(texts));
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) {
    if (language == *name && language != "english") options.language = language;
  }
  return options.language.has_value();
}

}  // namespace fstore
