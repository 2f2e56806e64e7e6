// Times an encoder on texts that end in zero bytes, and prints the figures as JSON.
// usage: embed_texts ENCODER all|each|first < TEXTS
//   all    embeds the texts in one call, then times the bare matrix products for as many tokens
//   each   embeds them one at a time, and gives the median
//   first  opens the encoder, computes its hash and embeds the texts, for timing from outside

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "encoder/bert.h"
#include "encoder/encoder.h"
#include "encoder/hub.h"

using namespace fstore;

namespace {

struct Times {
  double seconds, cpu_seconds;
};

template <class Work>
Times timed(Work work) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  work();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC};
}

Times time_products(const Encoder& encoder, std::size_t tokens) {
  const std::string& name = encoder.name();
  const auto source =
      name.starts_with('/') ? encoding::folder_source(name) : encoding::hub_source(name, false);
  const encoding::Settings settings = encoding::read_settings(*source);
  const encoding::Bert bert(source->required(settings.folder + "model.safetensors"), settings);
  return timed([&] {
    parallel_ranges(tokens, 960, [&](std::size_t begin, std::size_t end) {
      bert.network().run_products(end - begin);
    });
  });
}

void embed_all(const Encoder& encoder, const std::vector<std::string>& texts) {
  const Times times = timed([&] { encoder.embed(texts); });
  std::size_t tokens = 0;
  for (const std::string& text : texts) tokens += encoder.token_ids(text).size();
  const Times products = time_products(encoder, tokens);
  fmt::print(R"({{"tokens": {}, "seconds": {}, "cpu_seconds": {}, "products_cpu_seconds": {}}})"
             "\n",
             tokens, times.seconds, times.cpu_seconds, products.cpu_seconds);
}

void embed_each(const Encoder& encoder, const std::vector<std::string>& texts) {
  std::vector<double> seconds;
  seconds.reserve(texts.size());
  for (const std::string& text : texts)
    seconds.push_back(timed([&] { encoder.embed(text); }).seconds);
  std::ranges::sort(seconds);
  fmt::print("{{\"seconds\": {}}}\n", seconds.at(seconds.size() / 2));
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("usage: embed_texts ENCODER all|each|first < TEXTS");
  std::vector<std::string> texts;
  std::ios::sync_with_stdio(false);
  for (std::string text; std::getline(std::cin, text, '\0');) texts.push_back(text);
  const Encoder encoder = Encoder::open(arguments[1], {.download = true});
  const std::string job = arguments[2];
  if (job == "all") {
    embed_all(encoder, texts);
  } else if (job == "each") {
    embed_each(encoder, texts);
  } else {
    fmt::print("{{\"hash\": {}, \"texts\": {}}}\n", encoder.hash(), encoder.embed(texts).rows());
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "embed_texts: {}\n", error.what());
  return 1;
}
