#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "encoder/settings.h"
#include "encoder/source.h"

namespace fstore::encoding {

using TokenIds = std::vector<std::uint32_t>;

class Subwords;

/// Gives the ids that the `tokenizers` package gives for the same tokenizer.json.
class Tokenizer {
 public:
  Tokenizer(const File& file, const Settings& settings);
  ~Tokenizer();

  /// With the special tokens at both ends, and cut to the model's length. Never empty.
  TokenIds ids(std::string_view text) const;

 private:
  /// A token such as [SEP], which stands for itself wherever a text spells it.
  struct AddedToken {
    std::string text;
    std::uint32_t id;
    bool strips_left, strips_right;
  };

  std::unique_ptr<Subwords> subwords_;
  std::vector<AddedToken> added_;  // the longest first
  std::string added_initials_;
  TokenIds before_, after_;
  std::size_t max_tokens_;
  bool lowercases_;
};

}  // namespace fstore::encoding
