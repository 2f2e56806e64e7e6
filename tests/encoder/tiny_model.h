#pragma once

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "base/strings.h"
#include "encoder/encoder.h"
#include "encoder/source.h"

namespace fstore::testing {

struct TinyShape {
  std::size_t width = 32, heads = 2, inner_width = 48, layers = 2, positions = 80;
  bool unigram = false;
  std::string type = "F32";
};

/// A sentence-transformers model with random weights. Tests edit `files` to vary or damage it.
struct TinyModel {
  static constexpr std::size_t vocabulary = 16;

  TinyShape shape;
  std::map<std::string, std::string> files;
  std::map<std::string, std::vector<float>> tensors;

  explicit TinyModel(TinyShape given = {}) : shape(std::move(given)) {
    files["modules.json"] = R"([{"path":"","type":"sentence_transformers.models.Transformer"},
        {"path":"1_Pooling","type":"sentence_transformers.models.Pooling"}])";
    files["config.json"] = fmt::format(
        R"({{"model_type":"bert","hidden_act":"gelu","hidden_size":{},"num_attention_heads":{},
        "intermediate_size":{},"num_hidden_layers":{},"max_position_embeddings":{},
        "vocab_size":{},"layer_norm_eps":1e-12}})",
        shape.width, shape.heads, shape.inner_width, shape.layers, shape.positions, vocabulary);
    files["1_Pooling/config.json"] = R"({"pooling_mode_mean_tokens":true})";
    files["sentence_bert_config.json"] = R"({"do_lower_case":false})";
    files["tokenizer.json"] = fmt::format(
        R"({{"added_tokens":[{{"id":2,"content":"[SEP]","special":true}}],
        "post_processor":{{"type":"BertProcessing","cls":["[CLS]",1],"sep":["[SEP]",2]}},{}}})",
        shape.unigram ? unigram : wordpiece);
    write_weights();
  }

  /// Throws if the file does not have that text.
  TinyModel& edit(const std::string& file, std::string_view from, std::string_view to) {
    files[file].replace(files[file].find(from), from.size(), to);
    return *this;
  }

  /// `shift` moves the bytes off their alignment.
  Encoder open(const std::string& prompt = "", std::size_t shift = 0) const {
    return {std::make_shared<Copy>(files, shift), prompt};
  }

 private:
  /// Each file has an allocation of its exact size, so that a sanitizer sees a read past its end.
  struct Copy : encoding::Source {
    Copy(const std::map<std::string, std::string>& files, std::size_t shift)
        : Source("tiny"), shift(shift) {
      for (const auto& [path, bytes] : files) {
        copies[path].resize(shift + bytes.size());
        bytes.copy(copies[path].data() + shift, bytes.size());
      }
    }

    std::optional<encoding::File> find(const std::string& path) override {
      if (!copies.contains(path)) return std::nullopt;
      const std::vector<char>& copy = copies[path];
      return encoding::File{"tiny/" + path, {copy.data() + shift, copy.size() - shift}};
    }

    std::size_t shift;
    std::map<std::string, std::vector<char>> copies;
  };

  static constexpr const char* wordpiece = R"(
      "normalizer":{"type":"BertNormalizer","lowercase":true},
      "pre_tokenizer":{"type":"BertPreTokenizer"},
      "model":{"type":"WordPiece","unk_token":"[UNK]","continuing_subword_prefix":"##",
        "max_input_chars_per_word":10,"vocab":{"[UNK]":0,"[CLS]":1,"[SEP]":2,"a":3,"b":4,"c":5,
        "d":6,"e":7,"ab":8,"##a":9,"##b":10,"##c":11,"!":12,"A":13,"é":14,"中":15}})";

  // The character map replaces the byte 01 with "a".
  static constexpr const char* unigram = R"(
      "normalizer":{"type":"Sequence","normalizers":[
        {"type":"Precompiled","precompiled_charsmap":"DAAAAAAAAAABDQAAAAAAgGEA"},
        {"type":"Replace","pattern":{"Regex":" {2,}"},"content":" "}]},
      "pre_tokenizer":{"type":"Metaspace","replacement":"▁"},
      "model":{"type":"Unigram","unk_id":0,"vocab":[["<unk>",0],["[CLS]",0],["[SEP]",0],["▁",-2],
        ["a",-3],["b",-3],["c",-3],["▁a",-4],["▁ab",-6],["bc",-3.5]]})";

  void write_weights() {
    Random random(1);
    std::vector<std::string> entries;
    std::string data;
    const auto add = [&](const std::string& name, std::size_t rows, std::size_t columns,
                         double centre, double spread) {
      const std::size_t begin = data.size();
      for (std::size_t i = 0; i < rows * std::max<std::size_t>(columns, 1); ++i) {
        // Every type holds these values exactly.
        const double steps = std::round(64 * (centre + spread * (2 * random.fraction() - 1)));
        append_number(data, tensors[name].emplace_back(steps / 64));
      }
      entries.push_back(fmt::format(
          R"("{}":{{"dtype":"{}","shape":[{}{}],"data_offsets":[{},{}]}})", name, shape.type, rows,
          columns ? fmt::format(",{}", columns) : "", begin, data.size()));
    };
    const auto step = [&](const std::string& name, std::size_t outputs, std::size_t inputs) {
      add(name + ".weight", outputs, inputs, inputs ? 0 : 1,
          inputs ? 2.5 / std::sqrt(inputs) : 0.3);
      add(name + ".bias", outputs, 0, 0, 0.3);
    };
    add("embeddings.word_embeddings.weight", vocabulary, shape.width, 0, 1);
    add("embeddings.position_embeddings.weight", shape.positions, shape.width, 0, 0.5);
    add("embeddings.token_type_embeddings.weight", 2, shape.width, 0, 0.5);
    step("embeddings.LayerNorm", shape.width, 0);
    for (std::size_t i = 0; i < shape.layers; ++i) {
      const std::string layer = fmt::format("encoder.layer.{}.", i);
      for (const char* name : {"self.query", "self.key", "self.value", "output.dense"}) {
        step(layer + "attention." + name, shape.width, shape.width);
      }
      step(layer + "attention.output.LayerNorm", shape.width, 0);
      step(layer + "intermediate.dense", shape.inner_width, shape.width);
      step(layer + "output.dense", shape.width, shape.inner_width);
      step(layer + "output.LayerNorm", shape.width, 0);
    }
    std::string header = "{" + join(entries, ",") + "}";
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const std::uint64_t size = header.size();
    files["model.safetensors"] =
        std::string(reinterpret_cast<const char*>(&size), 8) + header + data;
  }

  void append_number(std::string& data, float value) const {
    auto bits = std::bit_cast<std::uint32_t>(value);
    if (shape.type == "BF16") bits >>= 16;
    if (shape.type == "F16") {
      bits = value == 0 ? 0 : (bits >> 31 << 15) | (((bits & 0x7FFFFFFF) >> 13) - (112 << 10));
    }
    data.append(reinterpret_cast<const char*>(&bits), shape.type == "F32" ? 4 : 2);
  }
};

}  // namespace fstore::testing
