#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/options.h"
#include "model/embedder.h"
#include "store/store.h"

namespace fstore {

struct EmbedOptions {
  /// If unset, the store's only encoder, which is never downloaded.
  std::optional<std::string> encoder;
  bool replace = false;

  OptionList options();
};

struct EmbedResult {
  std::string encoder;
  std::size_t dimensions;
  std::size_t computed;  // by this call
  std::size_t vectors;   // that the store now holds from this encoder
};

/// Computes the vector of each document that has none. It commits after each batch, so a failure
/// keeps the batches before it, and it holds no lock while it computes.
EmbedResult embed(Store& store, const EmbedOptions& options = {});

/// The same for some documents, whose ids ascend. It takes a store that is being written, and
/// leaves it so. Returns how many vectors it computed.
std::size_t embed_documents(Store& store, const Encoder& encoder,
                            std::span<const std::int64_t> ids);

struct SimilarOptions {
  std::optional<std::string> encoder;  // if unset, the store's only encoder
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

/// Ranks the documents with those ids in the same way, and writes nothing.
std::vector<SimilarDocument> nearest_documents(Store& store, const Embedder& embedder,
                                               std::span<const float> vector,
                                               std::span<const std::int64_t> ids,
                                               std::size_t limit);

}  // namespace fstore
