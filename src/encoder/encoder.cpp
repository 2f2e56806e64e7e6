#include "encoder/encoder.h"

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "base/hash.h"
#include "base/monitor.h"
#include "base/parallel.h"
#include "encoder/bert.h"
#include "encoder/hub.h"
#include "encoder/settings.h"
#include "encoder/source.h"
#include "encoder/tokenizer.h"

namespace fstore {

using namespace encoding;

namespace {

// Texts go through the network in packs of about this many tokens. A larger pack reads the weights
// less often, but its states no longer fit in the processor's cache.
constexpr std::size_t pack_tokens = 512;

/// Where each pack of consecutive texts starts, and then where the last one ends.
std::vector<std::size_t> pack_starts(const std::vector<TokenIds>& texts) {
  std::size_t total = 0;
  for (const TokenIds& text : texts) total += text.size();
  const std::size_t limit = texts.size() < 2 ? 0 : std::min(pack_tokens, total / thread_count());
  std::vector<std::size_t> starts;
  for (std::size_t i = 0, tokens = 0; i < texts.size(); ++i) {
    tokens += texts[i].size();
    if (i > 0 && tokens <= limit) continue;
    starts.push_back(i);
    tokens = texts[i].size();
  }
  starts.push_back(texts.size());
  return starts;
}

std::uint64_t hash_in_parallel(std::string_view bytes, std::uint64_t seed) {
  constexpr std::size_t step = 8 << 20;
  std::vector<std::uint64_t> hashes((bytes.size() + step - 1) / step);
  parallel_for(hashes.size(),
               [&](std::size_t i) { hashes[i] = hash_bytes(bytes.substr(i * step, step)); });
  for (const std::uint64_t hash : hashes) seed = mix(seed) ^ hash;
  return seed;
}

}  // namespace

struct Encoder::Parts {
  // The members are read in this order, so an unsupported model is refused before its weights are
  // downloaded.
  Parts(const std::shared_ptr<Source>& source, const std::optional<std::string>& asked)
      : source(source),
        settings(read_settings(*source)),
        tokenizer(source->required(settings.folder + "tokenizer.json"), settings),
        bert(source->required(settings.folder + "model.safetensors"), settings),
        prompt(asked.value_or(settings.prompt)) {
    if (!settings.pools_prompt && !prompt.empty())
      unpooled_tokens = tokenizer.ids(prompt).size() - 1;
  }

  std::shared_ptr<Source> source;  // owns the bytes of the files
  Settings settings;
  Tokenizer tokenizer;
  Bert bert;
  std::string prompt;
  std::size_t unpooled_tokens = 0;
  mutable std::atomic<std::uint64_t> hash = 0;  // 0 until it is computed
};

Encoder Encoder::open(const std::string& name, const EncoderOptions& options) {
  std::error_code ignored;
  const std::shared_ptr<Source> source = std::filesystem::is_directory(name, ignored)
                                             ? folder_source(name)
                                             : hub_source(name, options.download);
  return {source, options.prompt};
}

Encoder Encoder::of_files(std::string name, Files files, std::shared_ptr<const void> owner,
                          const std::string& prompt) {
  return {memory_source(std::move(name), std::move(files), std::move(owner)), prompt};
}

Encoder::Encoder(const std::shared_ptr<Source>& source, const std::optional<std::string>& prompt)
    : parts_(std::make_shared<Parts>(source, prompt)) {}

const std::string& Encoder::name() const { return parts_->source->name(); }
const std::string& Encoder::prompt() const { return parts_->prompt; }
const Encoder::Files& Encoder::files() const { return parts_->source->files_read(); }

std::size_t Encoder::dimensions() const { return parts_->settings.shape.width; }

std::size_t Encoder::max_tokens() const { return parts_->settings.max_tokens; }

// Stores and models record this hash, so it is part of the file format.
std::uint64_t Encoder::hash() const {
  if (parts_->hash == 0) {
    std::uint64_t hash = hash_bytes(prompt());
    for (const auto& [path, bytes] : files()) {
      hash = hash_in_parallel(bytes, hash_bytes(path, hash));
    }
    parts_->hash = hash;
  }
  return parts_->hash;
}

std::vector<std::uint32_t> Encoder::token_ids(std::string_view text) const {
  return prompt().empty() ? parts_->tokenizer.ids(text)
                          : parts_->tokenizer.ids(prompt() + std::string(text));
}

Grid<float> Encoder::embed(std::span<const std::string_view> texts) const {
  Progress progress("embedding", texts.size());
  std::vector<TokenIds> ids(texts.size());
  parallel_ranges(texts.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ids[i] = token_ids(texts[i]);
  });

  Grid<float> vectors(texts.size(), dimensions());
  const std::vector<std::size_t> starts = pack_starts(ids);
  parallel_for(starts.size() - 1, [&](std::size_t pack) {
    const std::size_t first = starts[pack], count = starts[pack + 1] - first;
    parts_->bert.embed(std::span(ids).subspan(first, count), parts_->unpooled_tokens,
                       vectors[first].data());
    progress.advance(count);
  });
  return vectors;
}

Grid<float> Encoder::embed(std::span<const std::string> texts) const {
  return embed(std::vector<std::string_view>(texts.begin(), texts.end()));
}

std::vector<float> Encoder::embed(std::string_view text) const {
  const Grid<float> vectors = embed(std::span(&text, 1));
  return {vectors[0].begin(), vectors[0].end()};
}

}  // namespace fstore
