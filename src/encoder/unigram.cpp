// SentencePiece's tokeniser: a word is split into the pieces whose log probabilities have the
// highest sum (Kudo 2018, "Subword regularization").

#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/interner.h"
#include "encoder/character_map.h"
#include "encoder/subwords.h"
#include "text/unicode.h"

namespace fstore::encoding {

namespace {

constexpr int word_start = 0x2581;  // ▁
constexpr double unknown_penalty = 10;

/// The steps of a Sequence, or else the one step.
std::vector<Json> steps_of(const Json& step, std::string_view key) {
  if (!is_set(step)) return {};
  return type_of(step) == "Sequence" ? items_of(step[key]) : std::vector{step};
}

class Unigram : public Subwords {
 public:
  Unigram(const File& file, const Json& root, const Settings& settings) {
    read_normalizer(file, root["normalizer"]);
    read_pre_tokenizer(file, root["pre_tokenizer"]);

    const Json model = root["model"];
    if (value_or(model["byte_fallback"], false)) {
      file.unsupported("setting", "byte_fallback", "a token for unknown characters");
    }
    unknown_ = {checked_id(file, size_of(model["unk_id"]), settings), 0};
    std::size_t id = 0;
    for (const Json& entry : items_of(model["vocab"])) {
      const std::string_view text = text_of(entry.at(0));
      const Piece piece{checked_id(file, id++, settings), double(entry.at(1))};
      const std::uint32_t number = texts_.add(text);
      pieces_.resize(texts_.size());
      pieces_[number] = piece;
      longest_piece_ = std::max(longest_piece_, text.size());
      unknown_.score = std::min(unknown_.score, piece.score - unknown_penalty);
    }

    UErrorCode status = U_ZERO_ERROR;
    graphemes_.reset(icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
    if (U_FAILURE(status)) throw std::bad_alloc();
  }

  void append(std::string_view text, std::size_t enough, TokenIds& ids) const override {
    if (text.empty()) return;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer view(utext_openUTF8(nullptr, text.data(), text.size(), &status));
    const std::unique_ptr<icu::BreakIterator> graphemes(graphemes_->clone());
    graphemes->setText(view.getAlias(), status);
    if (U_FAILURE(status)) throw std::bad_alloc();

    std::string normal, word;
    int previous = 0;
    for (int begin = 0, end = graphemes->next(); end != UBRK_DONE && ids.size() < enough;
         begin = end, end = graphemes->next()) {
      normal.clear();
      map_.append(text.substr(begin, end - begin), normal);
      for (std::size_t at = 0; at < normal.size();) {
        const int character = next_character(normal, at);
        const bool repeats = std::exchange(previous, character) == character;
        if (character == ' ' && repeats && collapses_spaces_) continue;
        const bool is_dropped = splits_at_spaces_ && u_isUWhiteSpace(character);
        const bool is_start = character == ' ' || character == word_start;
        if (is_dropped || is_start) append_word(word, ids);
        if (is_dropped) continue;
        if (word.empty()) append_utf8(word, word_start);
        if (!is_start) append_utf8(word, character);
      }
    }
    append_word(word, ids);
  }

 private:
  struct Piece {
    std::uint32_t id;
    double score;
  };

  void read_normalizer(const File& file, const Json& normalizer) {
    const std::vector<Json> steps = steps_of(normalizer, "normalizers");
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Json& step = steps[i];
      if (type_of(step) == "Precompiled" && i == 0) {
        map_ = CharacterMap(file, text_of(step["precompiled_charsmap"]));
      } else if (type_of(step) == "Replace" && text_of(step["content"]) == " " &&
                 value_or<std::string_view>(step["pattern"]["Regex"], "") == " {2,}") {
        collapses_spaces_ = true;
      } else {
        file.unsupported("normaliser", type_of(step), "SentencePiece's own");
      }
    }
  }

  void read_pre_tokenizer(const File& file, const Json& pre_tokenizer) {
    const std::vector<Json> steps = steps_of(pre_tokenizer, "pretokenizers");
    splits_at_spaces_ = steps.size() == 2 && type_of(steps[0]) == "WhitespaceSplit";
    const auto is_usual = [](const Json& step) {
      return type_of(step) == "Metaspace" && text_of(step["replacement"]) == "▁" &&
             value_or(step["add_prefix_space"], true) && value_or(step["split"], true) &&
             value_or<std::string_view>(step["prepend_scheme"], "always") == "always";
    };
    if (steps.size() != (splits_at_spaces_ ? 2 : 1) || !is_usual(steps.back())) {
      file.unsupported("pre-tokeniser", type_of(pre_tokenizer), "▁ before every word");
    }
  }

  /// Finds the best split by the Viterbi algorithm, and empties `word`.
  void append_word(std::string& word, TokenIds& ids) const {
    struct Split {
      std::size_t last_size = 0;  // of its last piece; 0 until a split is found
      std::uint32_t last_id = 0;
      double score = 0;
    };
    std::vector<Split> best(word.size() + 1);  // of the bytes before each position
    const auto offer = [&](std::size_t begin, std::size_t end, const Piece& piece) {
      const double score = best[begin].score + piece.score;
      if (best[end].last_size == 0 || score > best[end].score) {
        best[end] = {end - begin, piece.id, score};
      }
    };
    for (std::size_t begin = 0; begin < word.size(); ++begin) {
      if (!starts_code_point(word[begin])) continue;
      std::size_t end = begin;
      do {
        const bool is_one_character = end == begin;
        next_code_point(word, end);
        if (const auto found = texts_.find(std::string_view(word).substr(begin, end - begin))) {
          offer(begin, end, pieces_[*found]);
        } else if (is_one_character) {
          offer(begin, end, unknown_);
        }
      } while (end < word.size() && end - begin < longest_piece_);
    }

    // Unknown characters in a row are one token.
    const std::size_t before = ids.size();
    for (std::size_t end = word.size(); end > 0; end -= best[end].last_size) {
      const std::uint32_t id = best[end].last_id;
      if (id != unknown_.id || ids.size() == before || ids.back() != id) ids.push_back(id);
    }
    std::reverse(ids.begin() + before, ids.end());
    word.clear();
  }

  CharacterMap map_;
  std::unique_ptr<icu::BreakIterator> graphemes_;
  bool collapses_spaces_ = false;
  bool splits_at_spaces_ = false;
  Interner texts_;
  std::vector<Piece> pieces_;      // of `texts_`
  std::size_t longest_piece_ = 0;  // in bytes
  Piece unknown_;
};

}  // namespace

std::unique_ptr<Subwords> read_unigram(const File& file, const Json& root,
                                       const Settings& settings) {
  return std::make_unique<Unigram>(file, root, settings);
}

}  // namespace fstore::encoding
