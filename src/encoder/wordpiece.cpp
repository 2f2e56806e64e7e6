// BERT's tokeniser: a word is split greedily into the longest pieces of the vocabulary.

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <new>

#include "base/interner.h"
#include "encoder/subwords.h"
#include "text/unicode.h"

namespace fstore::encoding {

namespace {

// The `tokenizers` package has the character categories of Unicode 8 and the decompositions of
// Unicode 9. To agree with it, later characters count as plain letters.
constexpr int categories_version = 8;
constexpr int decompositions_version = 9;

bool is_in_version(int character, int version) {
  UVersionInfo age;
  u_charAge(character, age);
  return age[0] <= version;
}

/// As a mask such as U_GC_MN_MASK.
std::uint32_t category(int character) {
  switch (character) {  // these have changed their category since
    case 0x166D:
    case 0x111C9:
      return U_GC_PO_MASK;
    case 0x1734:
      return U_GC_MN_MASK;
    case 0x1885:
    case 0x1886:
    case 0xA9BD:
      return 0;
    default:
      return is_in_version(character, categories_version) ? U_GET_GC_MASK(character) : 0;
  }
}

bool is_dropped(int character) {
  if (character == '\t' || character == '\n' || character == '\r') return false;
  if (character < 0x80) return character < ' ' || character == 0x7F;
  return character == 0xFFFD || category(character) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
}

bool is_punctuation(int character) {
  if (character < 0x80) return character > ' ' && character < 0x7F && !u_isalnum(character);
  return category(character) & U_GC_P_MASK;
}

bool is_chinese(int character) {
  constexpr std::pair<int, int> ranges[] = {
      {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},  {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(
      ranges, [&](auto range) { return character >= range.first && character <= range.second; });
}

using Characters = std::vector<int>;

/// Decomposes the characters, and drops the non-spacing marks.
void strip_accents(Characters& characters) {
  if (std::ranges::all_of(characters, [](int character) { return character < 0x80; })) return;
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfd = icu::Normalizer2::getNFDInstance(status);
  if (U_FAILURE(status)) throw std::bad_alloc();

  Characters decomposed;
  icu::UnicodeString parts;
  for (const int character : characters) {
    if (!is_in_version(character, decompositions_version) ||
        !nfd->getDecomposition(character, parts)) {
      parts.setTo(character);
    }
    for (int i = 0; i < parts.length(); i = parts.moveIndex32(i, 1)) {
      decomposed.push_back(parts.char32At(i));
    }
  }
  // Each run of combining marks is sorted by class. ICU's own sort is quadratic in the run.
  const auto mark_class = [&](int character) {
    return is_in_version(character, decompositions_version) ? nfd->getCombiningClass(character) : 0;
  };
  for (auto run = decomposed.begin(); run != decomposed.end();) {
    run = std::find_if(run, decomposed.end(), mark_class);
    const auto end = std::find_if_not(run, decomposed.end(), mark_class);
    std::ranges::stable_sort(run, end, {}, mark_class);
    run = end;
  }
  std::erase_if(decomposed, [](int character) { return category(character) & U_GC_MN_MASK; });
  characters = std::move(decomposed);
}

class WordPiece : public Subwords {
 public:
  WordPiece(const File& file, const Json& root, const Settings& settings) {
    const Json normalizer = root["normalizer"], model = root["model"];
    if (type_of(normalizer) != "BertNormalizer") {
      file.unsupported("normaliser", type_of(normalizer), "BertNormalizer");
    }
    if (type_of(root["pre_tokenizer"]) != "BertPreTokenizer") {
      file.unsupported("pre-tokeniser", type_of(root["pre_tokenizer"]), "BertPreTokenizer");
    }
    cleans_ = value_or(normalizer["clean_text"], true);
    isolates_chinese_ = value_or(normalizer["handle_chinese_chars"], true);
    lowercases_ = settings.lowercase.value_or(value_or(normalizer["lowercase"], true));
    strips_accents_ =
        settings.strip_accents.value_or(value_or(normalizer["strip_accents"], lowercases_));
    prefix_ = text_of(model["continuing_subword_prefix"]);
    max_word_characters_ = size_of(model["max_input_chars_per_word"]);

    const simdjson::dom::object vocabulary = model["vocab"].get_object().value();
    for (const auto [piece, id] : vocabulary) {
      const std::uint32_t number = pieces_.add(piece);
      ids_.resize(pieces_.size());
      ids_[number] = checked_id(file, std::uint64_t(id), settings);
      longest_piece_ = std::max(longest_piece_, piece.size());
    }
    const auto unknown = pieces_.find(text_of(model["unk_token"]));
    if (!unknown) file.damaged("its vocabulary has no token for unknown words");
    unknown_ = ids_[*unknown];
  }

  void append(std::string_view text, std::size_t enough, TokenIds& ids) const override {
    Characters run;
    for (std::size_t at = 0; at < text.size() && ids.size() < enough;) {
      const int character = next_character(text, at);
      if (cleans_ && is_dropped(character)) continue;
      const bool is_space = u_isUWhiteSpace(character);
      const bool is_alone = isolates_chinese_ && character >= 0x80 && is_chinese(character);
      if (is_space || is_alone) append_run(run, ids);
      if (!is_space) run.push_back(character);
      if (is_alone) append_run(run, ids);
    }
    append_run(run, ids);
  }

 private:
  /// Splits characters without white space at their punctuation, and empties `run`.
  void append_run(Characters& run, TokenIds& ids) const {
    if (strips_accents_) strip_accents(run);
    std::string word;
    for (const int character : run) {
      const bool is_alone = is_punctuation(character);
      if (is_alone) append_word(word, ids);
      append_utf8(word, lowercases_ ? u_tolower(character) : character);
      // The lower case of İ is the only one that has two characters.
      if (lowercases_ && character == 0x130) append_utf8(word, 0x307);
      if (is_alone) append_word(word, ids);
    }
    append_word(word, ids);
    run.clear();
  }

  /// Empties `word`.
  void append_word(std::string& word, TokenIds& ids) const {
    const std::size_t before = ids.size();
    const std::size_t characters = std::ranges::count_if(word, starts_code_point);
    if (characters > max_word_characters_ || !append_pieces(word, ids)) {
      ids.resize(before);
      ids.push_back(unknown_);
    }
    word.clear();
  }

  /// False if a part of the word is in no piece.
  bool append_pieces(std::string_view word, TokenIds& ids) const {
    std::string piece;
    for (std::string_view prefix; !word.empty(); prefix = prefix_) {
      piece.assign(prefix).append(word.substr(0, longest_piece_));
      std::optional<std::uint32_t> found;
      while (piece.size() > prefix.size() && !(found = pieces_.find(piece))) piece.pop_back();
      if (!found) return false;
      ids.push_back(ids_[*found]);
      word.remove_prefix(piece.size() - prefix.size());
    }
    return true;
  }

  bool cleans_, isolates_chinese_, lowercases_, strips_accents_;
  std::string prefix_;  // of a piece that continues a word
  std::size_t max_word_characters_;
  std::size_t longest_piece_ = 0;  // in bytes
  Interner pieces_;
  TokenIds ids_;  // of `pieces_`
  std::uint32_t unknown_;
};

}  // namespace

std::unique_ptr<Subwords> read_wordpiece(const File& file, const Json& root,
                                         const Settings& settings) {
  return std::make_unique<WordPiece>(file, root, settings);
}

}  // namespace fstore::encoding
