#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "encoder/network.h"
#include "encoder/source.h"

namespace fstore::encoding {

/// How the vectors of a text's tokens become one.
enum class Pooling { mean, first, max };

/// What the small JSON files of a sentence-transformers model say.
struct Settings {
  std::string folder;  // of the tokeniser and the weights: empty, or ending in a slash
  NetworkShape shape;
  std::size_t vocabulary = 0;
  std::size_t max_tokens = 0;
  bool lowercases_text = false;  // before the tokeniser sees it

  // These two override tokenizer.json, as they do in the transformers package.
  std::optional<bool> lowercase;
  std::optional<bool> strip_accents;

  Pooling pooling = Pooling::mean;
  bool pools_prompt = true;
  std::string prompt;
};

/// Throws, naming the reason, unless the model is one that can be run.
Settings read_settings(Source& source);

}  // namespace fstore::encoding
