#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "encoder/json.h"
#include "encoder/tokenizer.h"

namespace fstore::encoding {

/// Normalises text, splits it into words, and splits those into the pieces of a vocabulary.
class Subwords {
 public:
  virtual ~Subwords() = default;

  /// Appends the pieces' ids. It may stop early once `ids` has `enough` of them.
  virtual void append(std::string_view text, std::size_t enough, TokenIds& ids) const = 0;
};

/// `root` is the content of tokenizer.json.
std::unique_ptr<Subwords> read_wordpiece(const File& file, const Json& root,
                                         const Settings& settings);
std::unique_ptr<Subwords> read_unigram(const File& file, const Json& root,
                                       const Settings& settings);

/// Throws unless the model has an embedding for the id.
std::uint32_t checked_id(const File& file, std::size_t id, const Settings& settings);

/// The "type" of a step of the tokeniser, or "none".
std::string_view type_of(const Json& step);

/// The code point at `at`, which moves past it. Bytes that are not UTF-8 give U+FFFD.
int next_character(std::string_view text, std::size_t& at);

void append_utf8(std::string& text, int character);

}  // namespace fstore::encoding
