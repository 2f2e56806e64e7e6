#include "encoder/settings.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "encoder/json.h"

namespace fstore::encoding {

namespace {

std::string folder_of(const File& file, const Json& module) {
  const std::string_view path = text_of(module["path"]);
  if (!path.empty() && !is_plain_name(path)) file.damaged("a module's path is not a plain name");
  return path.empty() ? "" : std::string(path) + "/";
}

/// Returns the folder of the pooling module.
std::string read_modules(const File& file, Settings& settings) {
  std::string pooling_folder;
  read_json(file, [&](const Json& root) {
    const std::vector<Json> modules = items_of(root);
    for (std::size_t i = 0; i < modules.size(); ++i) {
      const std::string_view type = text_of(modules[i]["type"]);
      const std::string_view expected = i == 0   ? ".Transformer"
                                        : i == 1 ? ".Pooling"
                                                 : ".Normalize";
      if (!type.starts_with("sentence_transformers.") || !type.ends_with(expected)) {
        file.unsupported("module", type, "the modules Transformer, Pooling and Normalize");
      }
    }
    if (modules.size() < 2) file.damaged("it lists no pooling module");
    settings.folder = folder_of(file, modules[0]);
    pooling_folder = folder_of(file, modules[1]);
  });
  return pooling_folder;
}

void read_architecture(const File& file, Settings& settings) {
  read_json(file, [&](const Json& root) {
    const auto expect = [&](const char* key, const char* what, std::string_view supported) {
      const std::string_view found = value_or(root[key], supported);
      if (found != supported) {
        file.unsupported(what, found, fmt::format("the {} '{}'", what, supported));
      }
    };
    const auto size = [&](const char* key, std::size_t most, std::size_t step = 1) {
      const std::size_t value = size_of(root[key]);
      if (value == 0 || value > most || value % step != 0) {
        file.unsupported(key, std::to_string(value),
                         step == 1 ? fmt::format("1 to {}", most)
                                   : fmt::format("a multiple of {} up to {}", step, most));
      }
      return value;
    };
    expect("model_type", "architecture", "bert");
    expect("hidden_act", "activation", "gelu");
    expect("position_embedding_type", "position embedding", "absolute");
    if (is_set(root["auto_map"])) file.unsupported("setting", "auto_map", "no code of its own");

    NetworkShape& shape = settings.shape;
    shape.layers = size("num_hidden_layers", 64);
    shape.width = size("hidden_size", 4096, size_step);
    shape.inner_width = size("intermediate_size", 16384, size_step);
    shape.heads = size("num_attention_heads", 256);
    if (shape.width % (shape.heads * size_step) != 0) {
      file.unsupported("head size", fmt::format("{}/{}", shape.width, shape.heads),
                       fmt::format("a multiple of {}", size_step));
    }
    shape.epsilon = static_cast<float>(std::clamp(value_or(root["layer_norm_eps"], 1e-12), 0., 1.));
    settings.vocabulary = size("vocab_size", 1 << 24);
    settings.max_tokens = size("max_position_embeddings", 8192);
  });
}

void read_pooling(const File& file, Settings& settings) {
  read_json(file, [&](const Json& root) {
    // Newer files name the mode, and older ones have a flag for each.
    std::vector<std::string_view> modes;
    if (is_set(root["pooling_mode"])) modes.push_back(text_of(root["pooling_mode"]));
    constexpr std::string_view flag = "pooling_mode_";
    const simdjson::dom::object fields = root.get_object().value();
    for (const auto [key, value] : fields) {
      if (key.starts_with(flag) && bool(value)) modes.push_back(key.substr(flag.size()));
    }
    const std::string mode = join(modes, "+");
    if (is_one_of(mode, "cls cls_token")) {
      settings.pooling = Pooling::first;
    } else if (is_one_of(mode, "max max_tokens")) {
      settings.pooling = Pooling::max;
    } else if (!is_one_of(mode, "mean mean_tokens mean_sqrt_len_tokens")) {
      file.unsupported("pooling", mode, "mean, cls or max pooling");
    }
    settings.pools_prompt = value_or(root["include_prompt"], true);
  });
}

void read_casing_and_length(Source& source, Settings& settings) {
  auto length = static_cast<double>(settings.max_tokens);  // a file may say 1e30 for no limit
  if (const auto file = source.optional(settings.folder + "tokenizer_config.json")) {
    read_json(*file, [&](const Json& root) {
      length = value_or(root["model_max_length"], length);
      if (is_set(root["do_lower_case"])) settings.lowercase = bool(root["do_lower_case"]);
      if (is_set(root["strip_accents"])) settings.strip_accents = bool(root["strip_accents"]);
    });
  }
  if (const auto file = source.optional(settings.folder + "sentence_bert_config.json")) {
    read_json(*file, [&](const Json& root) {
      length = value_or(root["max_seq_length"], length);
      settings.lowercases_text = value_or(root["do_lower_case"], false);
    });
  }
  settings.max_tokens =
      static_cast<std::size_t>(std::clamp<double>(length, 0, settings.max_tokens));
}

bool is_e5(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, "/");
  // In the hub's cache, a model's folder is models--OWNER--NAME/snapshots/COMMIT.
  const bool in_cache = parts.size() > 2 && parts[parts.size() - 2] == "snapshots";
  const std::vector<std::string_view> words = split(parts[parts.size() - (in_cache ? 3 : 1)], "-");
  return std::ranges::count(words, "e5") > 0;
}

void read_prompt(Source& source, Settings& settings) {
  if (is_e5(source.name())) settings.prompt = "query: ";
  if (const auto file = source.optional("config_sentence_transformers.json")) {
    read_json(*file, [&](const Json& root) {
      const Json name = root["default_prompt_name"];
      if (is_set(name)) settings.prompt = text_of(root["prompts"][text_of(name)]);
    });
  }
}

}  // namespace

Settings read_settings(Source& source) {
  Settings settings;
  const std::string pooling_folder = read_modules(source.required("modules.json"), settings);
  read_architecture(source.required(settings.folder + "config.json"), settings);
  read_pooling(source.required(pooling_folder + "config.json"), settings);
  read_casing_and_length(source, settings);
  read_prompt(source, settings);
  return settings;
}

}  // namespace fstore::encoding
