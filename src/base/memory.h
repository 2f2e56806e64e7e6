#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace fstore {

constexpr std::size_t cache_line = 64;

struct Free {
  void operator()(void* bytes) const { std::free(bytes); }
};

/// Uninitialised bytes, aligned to a cache line, for a table that is read at random. Pages that are
/// never touched take no memory.
std::unique_ptr<void, Free> allocate_table(std::size_t bytes);

/// Requests huge pages for a large table, so that random reads cause fewer TLB misses. This only
/// pays off if much of the table is used.
void use_huge_pages(void* table, std::size_t bytes);

/// A table that has huge pages from the start.
std::unique_ptr<void, Free> allocate_huge_table(std::size_t bytes);

/// A large array of numbers, or of vectors of them, that is read at random.
template <class T>
class RandomTable {
 public:
  /// Resizes the table and fills it with zeros.
  void reset(std::size_t size) {
    if (size != size_ || !cells_) {
      cells_ = allocate_huge_table(size * sizeof(T));
      size_ = size;
    }
    std::memset(cells_.get(), 0, size * sizeof(T));
  }

  std::size_t size() const { return size_; }
  T& operator[](std::size_t i) const { return static_cast<T*>(cells_.get())[i]; }

 private:
  std::size_t size_ = 0;
  std::unique_ptr<void, Free> cells_;
};

}  // namespace fstore
