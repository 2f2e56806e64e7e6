#include "encoder/safetensors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/error.h"
#include "encoder/json.h"

namespace fstore::encoding {

static_assert(std::endian::native == std::endian::little);

namespace {

float from_float16(std::uint32_t bits) {
  // With its bits moved into place, the number is right but for the bias of its exponent.
  const float size =
      (bits & 0x7C00) == 0x7C00 ? INFINITY : std::bit_cast<float>((bits & 0x7FFF) << 13) * 0x1p112F;
  return bits & 0x8000 ? -size : size;
}

}  // namespace

std::span<const float> Tensor::floats(std::size_t first, std::size_t count,
                                      std::vector<float>& buffer) const {
  if (type == Type::float32 && reinterpret_cast<std::uintptr_t>(bytes.data()) % 4 == 0) {
    return {reinterpret_cast<const float*>(bytes.data()) + first, count};
  }
  buffer.resize(count);
  if (type == Type::float32) {
    std::memcpy(buffer.data(), bytes.data() + 4 * first, 4 * count);
    return buffer;
  }
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, bytes.data() + 2 * (first + i), 2);
    buffer[i] = type == Type::float16 ? from_float16(bits) : std::bit_cast<float>(bits << 16);
  }
  return buffer;
}

Safetensors::Safetensors(File file) : file_(std::move(file)) {
  std::uint64_t header_size = 0;
  if (file_.bytes.size() < 8) file_.damaged("it is cut short");
  std::memcpy(&header_size, file_.bytes.data(), 8);
  if (header_size > file_.bytes.size() - 8) file_.damaged("it has no whole safetensors header");
  const std::string_view data = file_.bytes.substr(8 + header_size);

  read_json({file_.place, file_.bytes.substr(8, header_size)}, [&](const Json& root) {
    const simdjson::dom::object tensors = root.get_object().value();
    for (const auto [name, fields] : tensors) {
      if (name == "__metadata__") continue;
      const std::size_t begin = size_of(fields["data_offsets"].at(0));
      const std::size_t end = size_of(fields["data_offsets"].at(1));
      if (begin > end || end > data.size()) file_.damaged("it is cut short");
      Entry entry{std::string(text_of(fields["dtype"])), {}, data.substr(begin, end - begin)};
      for (const Json& size : items_of(fields["shape"])) entry.shape.push_back(size_of(size));
      entries_[std::string(name)] = std::move(entry);
    }
  });
}

Tensor Safetensors::tensor(const std::string& name, const std::vector<std::size_t>& shape) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) file_.damaged("it has no tensor " + name);
  const Entry& entry = found->second;

  Tensor tensor{.bytes = entry.bytes};
  if (entry.type == "F16") {
    tensor.type = Tensor::Type::float16;
  } else if (entry.type == "BF16") {
    tensor.type = Tensor::Type::bfloat16;
  } else if (entry.type != "F32") {
    file_.unsupported("number type", entry.type, "F32, F16 or BF16 weights");
  }

  const auto fits = [](std::size_t size, std::size_t wanted) {
    return wanted == 0 ? size > 0 : size == wanted;
  };
  double count = 1;  // an integer could overflow
  for (const std::size_t size : entry.shape) count *= static_cast<double>(size);
  if (!std::ranges::equal(entry.shape, shape, fits) || count != tensor.size()) {
    file_.damaged(fmt::format("the size of {} is not as config.json says", name));
  }
  return tensor;
}

}  // namespace fstore::encoding
