#include "text/words.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "text/breaks.h"
#include "text/symbols.h"
#include "text/unicode.h"

namespace fstore {

namespace {

enum class Kind { other, letter, unspaced, digit, mark, apostrophe, joiner, sign };

Kind kind_of(int point, bool normalizes) {
  switch (point) {
    case U'々':  // These repeat the ideograph before them, though Unicode classes them with A to Z.
    case U'〻':
      return normalizes ? Kind::unspaced : Kind::letter;
    case '\'':
    case U'’':
      return Kind::apostrophe;
    case '.':
    case ',':
    case '-':
    case U'‐':
    case U'‑':
    case U'–':
    case U'－':
      return Kind::joiner;
    case '!':
    case '?':
    case U'！':
    case U'？':
      return Kind::sign;
    default:
      break;
  }
  if (point < 0x80) {
    if (is_ascii_digit(point)) return Kind::digit;
    return is_ascii_letter(point) ? Kind::letter : Kind::other;
  }
  const int word_break = u_getIntPropertyValue(point, UCHAR_WORD_BREAK);
  if (word_break == U_WB_EXTEND || word_break == U_WB_FORMAT || word_break == U_WB_ZWJ) {
    return Kind::mark;
  }
  if (u_isdigit(point)) return Kind::digit;
  if (!u_isUAlphabetic(point)) return Kind::other;
  const bool spaced = word_break == U_WB_ALETTER || word_break == U_WB_HEBREW_LETTER;
  return spaced ? Kind::letter : Kind::unspaced;
}

/// The end of the word whose first character, of kind `last`, ends at `end`.
std::size_t find_word_end(std::string_view text, std::size_t end, Kind last, bool letters_only,
                          bool normalizes) {
  while (end < text.size()) {
    if (last == Kind::letter && is_ascii_letter(text[end])) {
      ++end;
      continue;
    }
    std::size_t at = end;
    Kind kind = kind_of(next_code_point(text, at), normalizes);
    const bool may_join = (kind == Kind::apostrophe && last == Kind::letter) ||
                          (kind == Kind::joiner && last == Kind::digit);
    if (may_join && !letters_only && at < text.size()) {
      if (kind_of(next_code_point(text, at), normalizes) != last) break;
      kind = last;
    }
    const bool spaced = kind == Kind::letter || (kind == Kind::digit && !letters_only);
    if (kind != Kind::mark) {
      if (last == Kind::unspaced ? kind != last : !spaced) break;
      last = kind;
    }
    end = at;
  }
  return end;
}

/// The length of the emoji or emoticon that `text` starts with, or 0. An emoji ends before its skin
/// tone or joiner, so that its variants are one term.
std::size_t symbol_length(std::string_view text) {
  std::size_t end = 0;
  const int point = next_code_point(text, end);
  if (point < 0x80) return emoticon_length(text);
  if (u_hasBinaryProperty(point, UCHAR_REGIONAL_INDICATOR) != 0) {  // two of these make a flag
    const bool paired = end < text.size() && u_hasBinaryProperty(next_code_point(text, end),
                                                                 UCHAR_REGIONAL_INDICATOR) != 0;
    return paired ? end : 0;
  }
  const bool is_legal_mark = point == U'©' || point == U'®' || point == U'™';
  return !is_legal_mark && u_hasBinaryProperty(point, UCHAR_EXTENDED_PICTOGRAPHIC) != 0 ? end : 0;
}

/// Joins space-separated groups of digits into one word if they have enough digits in total to be a
/// phone or card number.
void join_digit_groups(std::string_view text, std::vector<Place>& words) {
  constexpr std::ptrdiff_t private_digits = 7;
  const auto is_whole = [&](Place word) { return word.in(text).find_first_of(".,") == text.npos; };
  const auto continues = [&](Place left, Place right) {
    return right.begin == left.end + 1 && text[left.end] == ' ' &&
           is_ascii_digit(text[left.end - 1]) && is_ascii_digit(text[right.begin]) &&
           is_whole(left) && is_whole(right);
  };
  std::size_t kept = 0;
  for (std::size_t first = 0, end = 0; first < words.size(); first = end) {
    for (end = first + 1; end < words.size() && continues(words[end - 1], words[end]);) ++end;
    const Place run{words[first].begin, words[end - 1].end};
    if (end - first > 1 && std::ranges::count_if(run.in(text), is_ascii_digit) >= private_digits) {
      words[kept++] = run;
    } else {
      for (std::size_t i = first; i < end; ++i) words[kept++] = words[i];
    }
  }
  words.resize(kept);
}

}  // namespace

WordFinder::WordFinder(const Analysis& analysis)
    : tokens_(analysis.tokens),
      keeps_symbols_(analysis.symbols && analysis.tokens != Tokens::letters),
      normalizes_(analysis.normalizes),
      breaking_fingerprint_(analysis.fingerprint.breaking) {}

WordFinder::~WordFinder() = default;

const std::vector<Place>& WordFinder::find(std::string_view text) {
  const bool letters_only = tokens_ == Tokens::letters;
  words_.clear();
  for (std::size_t at = 0; at < text.size();) {
    const std::uint32_t begin = at;
    const Kind kind = kind_of(next_code_point(text, at), normalizes_);
    if (kind == Kind::other && keeps_symbols_) {
      if (const std::size_t length = symbol_length(text.substr(begin))) {
        at = begin + length;
        words_.push_back({begin, static_cast<std::uint32_t>(at)});
      }
      continue;
    }
    const bool is_letter = kind == Kind::letter || kind == Kind::unspaced;
    if (!is_letter && (letters_only || (kind != Kind::digit && kind != Kind::sign))) continue;
    if (kind != Kind::sign) at = find_word_end(text, at, kind, letters_only, normalizes_);
    if (keeps_symbols_ && kind == Kind::letter && at == begin + 1) {
      at += name_suffix_length(text.substr(at));
    }
    const Place word{begin, static_cast<std::uint32_t>(at)};
    if (kind == Kind::unspaced && tokens_ == Tokens::words) {
      add_unspaced(text, word);
    } else {
      words_.push_back(word);
    }
  }
  join_digit_groups(text, words_);
  return words_;
}

void WordFinder::add_unspaced(std::string_view text, Place run) {
  if (!dictionary_) {
    if (!breaking_fingerprint_.empty()) {
      require_fingerprint(breaking_fingerprint_, breaking_fingerprint(), "ICU");
    }
    dictionary_ = std::make_unique<Utf8Breaks>(icu::BreakIterator::createWordInstance);
  }
  // ICU's dictionaries hold composed words. Use NFC, because NFKC decomposes a Thai vowel.
  const Composed composed(normalizes_ ? run.in(text) : "");
  icu::BreakIterator& breaks = dictionary_->over(normalizes_ ? composed.text() : run.in(text));
  std::uint32_t begin = run.begin;
  for (int next = 0; (next = breaks.next()) != icu::BreakIterator::DONE;) {
    const std::uint32_t end = run.begin + composed.original_position(next);
    if (end != begin) words_.push_back({std::exchange(begin, end), end});
  }
}

std::string fold_word(std::string_view word, Casing casing) {
  std::string folded(word);
  if (casing != Casing::standard || !is_ascii(word)) {
    folded = replace_all(fold_case(word, casing), "’", "'");
  }
  for (char& byte : folded) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
  }
  std::erase_if(folded, [](char byte) { return byte == ' ' || byte == '"' || byte == '\\'; });
  return folded;
}

std::string_view placeholder_for(std::string_view folded_word) {
  constexpr std::size_t private_digits = 6;
  constexpr std::size_t longest_word = 255;
  std::size_t digits = 0;
  for (std::size_t at = 0; at < folded_word.size();) {
    const unsigned char byte = folded_word[at];
    if (byte < 0x80) ++at;
    digits += byte < 0x80 ? is_ascii_digit(byte) : u_isdigit(next_code_point(folded_word, at));
  }
  if (digits >= private_digits) return number_placeholder;
  return folded_word.size() > longest_word ? "<long>" : "";
}

}  // namespace fstore
