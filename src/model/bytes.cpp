#include "model/bytes.h"

#include <cstring>
#include <utility>

#include "base/hash.h"

namespace fstore {

namespace {

constexpr std::string_view magic = "FSTM";
constexpr std::uint32_t version = 2;

template <class Number>
void append(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

std::string_view take(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) damaged_model();
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

template <class Number>
Number take_number(std::string_view& bytes) {
  Number number = 0;
  std::memcpy(&number, take(bytes, sizeof number).data(), sizeof number);
  return number;
}

}  // namespace

std::string to_bytes(const Parts& parts) {
  const std::string layout = parts.layout();
  std::string bytes(magic);
  bytes.reserve(parts.bytes() + layout.size() + 20);
  append(bytes, version);
  append<std::uint32_t>(bytes, layout.size());
  bytes += layout;
  for (const auto& [name, part] : parts.all()) bytes += part->read_all();
  append(bytes, hash_bytes(bytes));
  return bytes;
}

std::shared_ptr<Model> open_whole(Parts parts, const std::optional<Embedder>& embedder) {
  parts.fetch_all();
  auto model = std::make_shared<Model>(std::move(parts), embedder);
  for (const Vocabulary::Source& source : model->vocabulary().sources()) {
    if (source.analysis.has_local_stemmer()) continue;
    fail(
        "the model was trained with a version of Snowball that gives other stems than the one "
        "here; train it again");
  }
  return model;
}

Parts parts_from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(magic)) fail("these bytes are not an fstore model");
  std::string_view rest = bytes.substr(magic.size());
  if (take_number<std::uint32_t>(rest) > version)
    fail("the model was made by a newer fstore; use that version");
  const std::string_view layout = take(rest, take_number<std::uint32_t>(rest));
  Parts parts = Parts::from_layout(layout, rest.size(), [&](const std::string&, std::size_t size) {
    return [whole = take(rest, size)](std::size_t chunk, std::span<char> into) {
      whole.copy(into.data(), into.size(), chunk * Part::chunk_size);
    };
  });
  const std::uint64_t hash = hash_bytes(bytes.substr(0, bytes.size() - rest.size()));
  if (take_number<std::uint64_t>(rest) != hash || !rest.empty())
    fail("the model is damaged: its bytes do not match their checksum");
  parts.fetch_all();
  return parts;
}

std::string to_bytes(const Model& model) { return to_bytes(model.parts()); }

std::shared_ptr<Model> model_from_bytes(std::string_view bytes,
                                        const std::optional<Embedder>& embedder) {
  return open_whole(parts_from_bytes(bytes), embedder);
}

}  // namespace fstore
