#pragma once

#include <memory>
#include <span>

#include "encoder/network.h"
#include "encoder/safetensors.h"
#include "encoder/settings.h"
#include "encoder/tokenizer.h"

namespace fstore::encoding {

/// Turns token ids into a text's vector: the embeddings, then the network, then the pooling.
class Bert {
 public:
  Bert(const File& weights, const Settings& settings);

  /// Writes a unit vector for each text, one after another. Mean and max pooling leave out the
  /// first `unpooled` tokens of a text. Runs on the calling thread alone.
  void embed(std::span<const TokenIds> texts, std::size_t unpooled, float* vectors) const;

  const Network& network() const { return *network_; }

 private:
  File file_;
  std::size_t width_;
  Pooling pooling_;
  Tensor words_, positions_, types_;
  std::unique_ptr<Network> network_;
};

}  // namespace fstore::encoding
