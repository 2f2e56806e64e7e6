#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/options.h"
#include "store/store.h"

namespace fstore {

struct EmbedOptions {
  /// The store's own encoder if unset. Only an encoder that is named here is ever downloaded.
  std::optional<std::string> encoder;
  bool replace = false;

  OptionList options();
};

struct EmbedResult {
  std::string encoder;
  std::size_t dimensions;
  std::size_t computed;  // by this call
  std::size_t vectors;   // that the store now holds
};

/// Computes the vector of each document that has none. It commits after each batch, so a failure
/// keeps the batches before it, and it holds no lock while it computes.
EmbedResult embed(Store& store, const EmbedOptions& options = {});

struct SimilarOptions {
  std::int64_t limit = 10;

  OptionList options();
};

struct SimilarDocument {
  std::int64_t id;
  std::string key;  // or else the id
  std::vector<std::string> labels;
  double similarity;
  std::string text;  // as it was embedded, with any title on a line before it
};

/// The documents whose vectors have the highest cosine with the text's, best first and ties by id.
/// Missing vectors are computed and committed first.
std::vector<SimilarDocument> similar(Store& store, const std::string& text,
                                     const SimilarOptions& options = {});

}  // namespace fstore
