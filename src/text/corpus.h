#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/ragged.h"
#include "text/analysis.h"

namespace fstore {

using StemId = std::uint32_t;
using Stems = std::span<const StemId>;

enum class Field : std::uint8_t { title, text };

/// The fields that a term is counted in. No term spans two fields.
enum class Fields : std::uint8_t { title, text, both };

/// A document's words as written.
struct Text {
  std::string_view title;
  std::string_view text;

  std::string_view operator[](Field field) const { return field == Field::title ? title : text; }
};

/// Changes with any edit of the title or the text.
std::uint64_t hash_text(Text text);

/// Converts to and from "title", "text" or "title,text".
std::string_view name_of(Fields fields);
Fields parse_fields(std::string_view names);

/// The single fields that make up `fields`.
std::span<const Field> each_field(Fields fields);

/// Documents tokenised by one analysis: a sequence of stems per document and field. Any n
/// consecutive stems are an occurrence of an n-gram.
struct Corpus {
  Analysis analysis;
  Ragged<StemId> sequences;  // the first document's title, its text, the second's title, ...
  Ragged<char> spellings;    // of each stem id

  std::size_t rows() const { return sequences.size() / 2; }
  std::size_t stem_count() const { return spellings.size(); }

  Stems stems(std::size_t row, Field field) const {
    return sequences[2 * row + static_cast<std::size_t>(field)];
  }

  std::string_view spelling(StemId stem) const { return view_of(spellings[stem]); }

  bool has_titles() const;

  /// Whether most stems are Chinese or Japanese, in which single characters carry meaning.
  bool is_ideographic() const;

  /// The n-gram as it is written in tables.
  std::string term(Stems stems) const;

  /// The start positions of an n-gram in a field. If `analysis.sorted`, its ids must ascend.
  std::vector<std::uint32_t> positions(std::size_t row, Field field, Stems ngram) const;

  /// Keeps only the given rows. Stem ids are unchanged.
  Corpus select(std::span<const std::uint32_t> rows) const;
};

/// The number of stems in a written term.
std::size_t term_length(std::string_view term);

/// The stems joined by single spaces; in byte order if `sorted`.
std::string write_term(std::vector<std::string_view> stems, bool sorted);

}  // namespace fstore
