#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/grid.h"

// Runs a pretrained sentence-transformers model of the BERT family. This is the only header of the
// folder that the rest of the library needs.
//
//   const Encoder encoder = Encoder::open("all-MiniLM-L6-v2", {.download = true});
//   const Grid<float> vectors = encoder.embed(texts);

namespace fstore {

namespace encoding {
class Source;
}

struct EncoderOptions {
  /// Whether files that the Hugging Face cache lacks may be downloaded into it. A model that is
  /// whole in the cache never causes a request.
  bool download = false;

  /// Goes before every text. If unset it is the model's default prompt. The e5 models need
  /// "query: " but their files do not say so, and they get it by the "e5" in their name.
  std::optional<std::string> prompt;
};

/// Copies are cheap and share one model. Every member is safe on many threads at once.
class Encoder {
 public:
  /// `name` is a folder if there is one, and otherwise a model of the Hugging Face hub such as
  /// "intfloat/e5-small-v2". A name without an owner is one of "sentence-transformers/".
  /// Throws an Error if the model is missing, damaged or of a kind that is not supported.
  static Encoder open(const std::string& name, const EncoderOptions& options = {});

  /// The bytes of each file that makes up the model, by its path within the model.
  using Files = std::map<std::string, std::string_view>;

  /// `owner` keeps the bytes alive.
  static Encoder of_files(std::string name, Files files, std::shared_ptr<const void> owner,
                          const std::string& prompt);

  Encoder(const std::shared_ptr<encoding::Source>& source,
          const std::optional<std::string>& prompt);

  /// The hub's full name or the folder's absolute path, either of which `open` takes.
  const std::string& name() const;
  const std::string& prompt() const;
  const Files& files() const;

  std::size_t dimensions() const;

  /// A text is cut at this many tokens, which include the prompt and the special tokens.
  std::size_t max_tokens() const;

  /// Identifies the files' contents and the prompt, whatever the name or the place. The first call
  /// reads all the weights once.
  std::uint64_t hash() const;

  /// A row of length 1 for each text, the empty text included. A row depends on neither the other
  /// texts nor the number of threads, but processors of different kinds round it differently.
  /// Reports progress and can be cancelled.
  Grid<float> embed(std::span<const std::string_view> texts) const;
  Grid<float> embed(std::span<const std::string> texts) const;
  std::vector<float> embed(std::string_view text) const;

  /// What the network reads for the text. Bytes that are not UTF-8 count as U+FFFD.
  std::vector<std::uint32_t> token_ids(std::string_view text) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace fstore
