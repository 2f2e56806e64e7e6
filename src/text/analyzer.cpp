#include "text/analyzer.h"

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>

namespace fstore {

/// A piece of up to 16 bytes, padded with zeros.
struct ShortPiece {
  std::array<std::uint32_t, 4> words;

  ShortPiece(const char* bytes, std::size_t size) {
    static constexpr auto masks = [] {
      std::array<unsigned char, 2 * sizeof words> ones_then_zeros{};
      std::fill_n(ones_then_zeros.begin(), sizeof words, 0xFF);
      return ones_then_zeros;
    }();
    decltype(words) mask;
    std::memcpy(&mask, &masks[sizeof words - size], sizeof words);
    std::memcpy(&words, bytes, sizeof words);
    for (std::size_t i = 0; i < words.size(); ++i) words[i] &= mask[i];
  }

  bool operator==(const ShortPiece& other) const {
    return std::memcmp(&words, &other.words, sizeof words) == 0;
  }
};
static_assert(sizeof(ShortPiece) <= PieceCutter::padding);

inline std::size_t hash_value(const ShortPiece& piece) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(piece.words);
  return halves[0] + halves[1] * 0x9E3779B97F4A7C15;  // the table mixes it further
}

namespace {

/// A piece's cached result: a stem id if it is exactly one word, else a row of `Memory::lists`.
using Outcome = std::uint32_t;
constexpr Outcome is_list = 1U << 31;

/// Longer pieces, such as Chinese clauses, seldom repeat and are not cached.
constexpr std::size_t longest_remembered = 40;

}  // namespace

struct Analyzer::Memory {
  boost::unordered_flat_map<ShortPiece, Outcome> short_pieces;
  Interner long_pieces;
  std::vector<Outcome> long_outcomes;
  Ragged<Token> lists;
  std::vector<Token> scratch;

  [[gnu::noinline]] Outcome learn(std::string_view piece, Tokenizer& tokenizer) {
    scratch.clear();
    tokenizer.tokenize(piece, scratch);
    if (scratch.size() == 1 && scratch[0].place.in(piece) == piece) return scratch[0].stem;
    lists.add_row(scratch);
    return is_list | (lists.size() - 1);
  }

  Outcome recall(std::string_view piece, Tokenizer& tokenizer) {
    if (piece.size() > sizeof(ShortPiece)) {
      const std::uint32_t number = long_pieces.add(piece);
      if (number == long_outcomes.size()) long_outcomes.push_back(learn(piece, tokenizer));
      return long_outcomes[number];
    }
    const ShortPiece key(piece.data(), piece.size());
    if (const auto found = short_pieces.find(key); found != short_pieces.end())
      return found->second;
    return short_pieces[key] = learn(piece, tokenizer);
  }
};

Analyzer::Analyzer(const Analysis& analysis, StemNumbering numbering)
    : cutter_(analysis),
      tokenizer_(analysis, std::move(numbering)),
      memory_(std::make_unique<Memory>()) {}

Analyzer::~Analyzer() = default;

template <class Take>
void Analyzer::each_token(std::string_view text, Take take) {
  const auto edges = cutter_.cut(text);
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    const std::uint32_t begin = edges[i];
    const std::string_view piece(cutter_.lowered() + begin, edges[i + 1] - begin);
    std::span<const Token> tokens;
    if (piece.size() > longest_remembered) {
      memory_->scratch.clear();
      tokenizer_.tokenize(piece, memory_->scratch);
      tokens = memory_->scratch;
    } else if (const Outcome outcome = memory_->recall(piece, tokenizer_); outcome < is_list) {
      take(Token{outcome, {begin, edges[i + 1]}});
    } else {
      tokens = memory_->lists[outcome - is_list];
    }
    for (const Token& token : tokens) {
      take(Token{token.stem, {begin + token.place.begin, begin + token.place.end}});
    }
  }
}

void Analyzer::analyse(std::string_view text, std::vector<StemId>& stems) {
  each_token(text, [&](const Token& token) { stems.push_back(token.stem); });
}

std::vector<Token> Analyzer::locate(std::string_view text) {
  std::vector<Token> tokens;
  each_token(text, [&](const Token& token) { tokens.push_back(token); });
  return tokens;
}

bool Analyzer::overgrown() const {
  constexpr std::size_t roomy = 800'000;
  return memory_->short_pieces.size() + memory_->long_pieces.size() > roomy ||
         stems().size() > roomy;
}

}  // namespace fstore
