#include "base/memory.h"

#include <sys/mman.h>

#include <new>

namespace fstore {

namespace {

constexpr std::size_t huge_page = 2 << 20;

std::size_t alignment_for(std::size_t bytes) {
  return bytes >= huge_page / 2 ? huge_page : cache_line;
}

std::size_t rounded_up(std::size_t bytes) {
  return (bytes / alignment_for(bytes) + 1) * alignment_for(bytes);
}

}  // namespace

std::unique_ptr<void, Free> allocate_table(std::size_t bytes) {
  std::unique_ptr<void, Free> table(std::aligned_alloc(alignment_for(bytes), rounded_up(bytes)));
  if (!table) throw std::bad_alloc();
  return table;
}

void use_huge_pages(void* table, std::size_t bytes) {
  if (alignment_for(bytes) == huge_page) madvise(table, rounded_up(bytes), MADV_HUGEPAGE);
}

std::unique_ptr<void, Free> allocate_huge_table(std::size_t bytes) {
  std::unique_ptr<void, Free> table = allocate_table(bytes);
  use_huge_pages(table.get(), bytes);
  return table;
}

}  // namespace fstore
