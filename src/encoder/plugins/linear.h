#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "base/memory.h"
#include "encoder/network.h"
#include "encoder/plugins/kernels.h"

// The linear steps of the network, as oneDNN's products of 8-bit integers. Integer sums are exact,
// so a row's result cannot depend on the rows beside it.

namespace fstore::encoding {

/// One call multiplies at most this many rows, so that its result stays in the cache.
constexpr std::size_t block_rows = 48;

/// Those for the best instruction set that oneDNN uses, which DNNL_MAX_CPU_ISA can cap.
const Kernels& kernels();

/// Keeps oneDNN on the calling thread while it lives. Every use of this file's classes needs one.
class SingleThreaded {
 public:
  SingleThreaded();
  ~SingleThreaded();

 private:
  int threads_;
};

/// Uninitialised memory that only grows.
class Buffer {
 public:
  template <class T>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > size_) {
      bytes_ = allocate_huge_table(count * sizeof(T));
      size_ = count * sizeof(T);
    }
    return static_cast<T*>(bytes_.get());
  }

 private:
  std::unique_ptr<void, Free> bytes_;
  std::size_t size_ = 0;
};

/// What one thread's products reuse from call to call.
struct ProductScratch {
  Buffer bytes;
  dnnl::stream stream;
  std::unordered_map<dnnl_primitive_t, std::unordered_map<int, dnnl::memory>> arguments;
};

/// The code for products of one shape, which all the layers share. Safe on many threads.
class Multiplier {
 public:
  Multiplier(dnnl::engine engine, std::size_t inputs, std::size_t outputs);

  std::size_t inputs() const { return inputs_; }
  std::size_t outputs() const { return outputs_; }
  std::size_t packed_bytes() const { return layout_.get_size(); }

  /// Copies weights, a row for each output, to `packed` in the layout that oneDNN prefers.
  dnnl::memory pack(std::int8_t* weights, void* packed) const;

  void multiply(std::uint8_t* rows, std::size_t count, const dnnl::memory& weights,
                std::int32_t* sums, ProductScratch& scratch) const;

 private:
  struct Code {
    std::once_flag made;
    dnnl::matmul product;
    dnnl::memory::desc rows, sums, scratch;
  };

  dnnl::matmul::primitive_desc describe(std::size_t rows, const dnnl::memory::desc& weights) const;

  dnnl::engine engine_;
  std::size_t inputs_, outputs_;
  dnnl::memory::desc layout_;
  mutable std::array<Code, block_rows> code_;  // for each number of rows, made on first use
};

class Linear {
 public:
  Linear() = default;

  /// The outputs of the parts are put side by side. The weights are kept in `packed`.
  Linear(const Multiplier& multiplier, std::initializer_list<Affine> parts, void* packed);

  bool is_finite() const;

  Product apply(const ByteRows& input, std::size_t rows, std::int32_t* sums,
                ProductScratch& scratch) const;

 private:
  const Multiplier* multiplier_ = nullptr;
  dnnl::memory weights_;
  Buffer columns_;
  float *weight_sums_ = nullptr, *weight_steps_ = nullptr, *biases_ = nullptr;
};

}  // namespace fstore::encoding
