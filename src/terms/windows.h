#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "base/interner.h"
#include "base/labels.h"
#include "text/corpus.h"

namespace fstore {

/// Window ids, packed in three bytes each if they fit, since there is about one per character.
class WindowIds {
 public:
  WindowIds(const unsigned char* bytes, std::size_t size, std::size_t width)
      : bytes_(bytes), size_(size), width_(width), mask_(~0U >> (32 - 8 * width)) {}

  std::size_t size() const { return size_; }

  std::uint32_t operator[](std::size_t i) const {
    std::uint32_t id = 0;
    std::memcpy(&id, bytes_ + i * width_, sizeof id);
    return id & mask_;
  }

 private:
  const unsigned char* bytes_;
  std::size_t size_;
  std::size_t width_;
  std::uint32_t mask_;
};

/// The character n-grams of a corpus. Each field is one string, its stems joined by single spaces,
/// and a window is `width` code points of it.
class Windows {
 public:
  Windows(const Corpus& corpus, Fields fields, std::size_t width);

  /// The ids of a field's windows, in text order; none if the field is left out.
  WindowIds of(std::size_t row, Field field) const {
    const std::size_t* start = &starts_[2 * row + static_cast<std::size_t>(field)];
    return {&ids_[start[0] * id_bytes_], start[1] - start[0], id_bytes_};
  }

  std::size_t occurrences() const { return starts_.back(); }

  Interner spellings;
  std::vector<std::uint32_t> totals;       // occurrences, by window
  std::vector<std::uint32_t> stem_widths;  // in code points, by stem

 private:
  /// Assigns the window ids. Returns false if they do not fit in `id_bytes_`.
  bool number(const Corpus& corpus, Fields fields, std::size_t width);

  std::size_t id_bytes_ = 3;
  std::vector<unsigned char> ids_;
  std::vector<std::size_t> starts_;  // of each row's two fields
};

/// How often each window occurs in some documents, such as a category's.
class WindowCounts {
 public:
  explicit WindowCounts(const Windows& windows)
      : windows_(windows), counts_(windows.totals.size()) {}

  void count(const Indices& rows);

  const std::vector<std::uint32_t>& present() const { return present_; }
  double inside(std::uint32_t window) const { return counts_[window]; }
  double outside(std::uint32_t window) const { return windows_.totals[window] - counts_[window]; }
  double all_inside() const { return total_; }
  double all_outside() const { return windows_.occurrences() - total_; }

 private:
  const Windows& windows_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> present_;
  std::size_t total_ = 0;
};

}  // namespace fstore
