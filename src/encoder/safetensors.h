#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "encoder/source.h"

namespace fstore::encoding {

/// An array of floating-point numbers in a file, row after row.
struct Tensor {
  enum class Type { float32, float16, bfloat16 };
  Type type = Type::float32;
  std::string_view bytes;

  std::size_t size() const { return bytes.size() / (type == Type::float32 ? 4 : 2); }

  /// Some of the numbers: in place if they can be used as they are, and otherwise in `buffer`.
  std::span<const float> floats(std::size_t first, std::size_t count,
                                std::vector<float>& buffer) const;
};

/// A safetensors file is the length of a header as 8 little-endian bytes, the header as JSON, and
/// the data. The header gives each tensor's type, shape and range of bytes in the data.
class Safetensors {
 public:
  explicit Safetensors(File file);

  bool has(const std::string& name) const { return entries_.contains(name); }

  /// Throws unless the file has that tensor in that shape. A size of 0 stands for any but 0.
  Tensor tensor(const std::string& name, const std::vector<std::size_t>& shape) const;

 private:
  struct Entry {
    std::string type;
    std::vector<std::size_t> shape;
    std::string_view bytes;
  };

  File file_;
  std::map<std::string, Entry> entries_;
};

}  // namespace fstore::encoding
