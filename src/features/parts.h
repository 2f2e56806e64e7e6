#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A model's fitted state is a set of named flat arrays, called parts. A stored model loads each
// part lazily in chunks, so a single prediction reads only the chunks that it needs.

namespace fstore {

/// Throws the error for parts that contradict each other.
[[noreturn]] void damaged_model();

/// A type code for each field of an array element: `f` for float, `d` for double, and `b`, `i` or
/// `l` for an integer of 1, 4 or 8 bytes. A struct with floating-point fields declares its own.
template <class T>
constexpr std::string_view element_type() {
  if constexpr (requires { T::element_type; }) {
    return T::element_type;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? "f" : "d";
  } else {
    static_assert(std::has_unique_object_representations_v<T>);
    return alignof(T) == 8 ? "l" : alignof(T) == 4 ? "i" : "b";
  }
}

/// The bytes of one array. Reading is safe on many threads only once all chunks are in memory.
class Part {
 public:
  static constexpr std::size_t chunk_size = 4032;  // four rows to a database page

  /// Fills `into` with as many chunks as it has room for, from `first_chunk` on.
  using Fetch = std::function<void(std::size_t first_chunk, std::span<char> into)>;

  template <class T>
  Part(std::vector<T> items, std::string_view type) : type_(type) {
    auto kept = std::make_shared<std::vector<T>>(std::move(items));
    bytes_ = {reinterpret_cast<char*>(kept->data()), kept->size() * sizeof(T)};
    owner_ = std::move(kept);
  }
  Part(std::size_t size, std::string_view type, Fetch fetch);

  std::size_t size() const { return bytes_.size(); }
  const std::string& type() const { return type_; }

  const char* read(std::size_t offset, std::size_t size) const {
    if (missing_count_ != 0 && size != 0) fetch(offset, size);
    return bytes_.data() + offset;
  }

  /// A hint to the processor; it reads no chunk.
  void prefetch(std::size_t offset) const { __builtin_prefetch(bytes_.data() + offset); }

  std::string_view read_all() const { return {read(0, size()), size()}; }

 private:
  friend class Parts;

  void fetch(std::size_t offset, std::size_t size) const;

  std::string type_;
  std::shared_ptr<void> owner_;
  std::span<char> bytes_;
  Fetch fetch_;
  mutable std::vector<bool> missing_;
  mutable std::size_t missing_count_ = 0;
};

/// A part viewed as an array of T. Reads are bounds-checked, because the file may be untrusted.
template <class T>
class Array {
 public:
  Array() = default;
  explicit Array(std::shared_ptr<const Part> part)
      : part_(std::move(part)), size_(part_->size() / sizeof(T)) {}

  std::size_t size() const { return size_; }

  std::span<const T> slice(std::size_t first, std::size_t count) const {
    if (first > size_ || count > size_ - first) damaged_model();
    if (count == 0) return {};
    return {reinterpret_cast<const T*>(part_->read(first * sizeof(T), count * sizeof(T))), count};
  }

  std::span<const T> all() const { return slice(0, size_); }
  void prefetch(std::size_t i) const { part_->prefetch(std::min(i, size_) * sizeof(T)); }
  const T& operator[](std::size_t i) const { return slice(i, 1)[0]; }

 private:
  std::shared_ptr<const Part> part_;
  std::size_t size_ = 0;
};

/// Rows of differing lengths, held in two parts.
template <class T>
class RaggedArray {
 public:
  RaggedArray() = default;
  RaggedArray(Array<T> items, Array<std::uint32_t> starts)
      : items_(std::move(items)), starts_(std::move(starts)) {}

  std::size_t size() const { return starts_.size() == 0 ? 0 : starts_.size() - 1; }

  std::span<const T> operator[](std::size_t row) const {
    const auto bounds = starts_.slice(row, 2);
    return items_.slice(bounds[0], bounds[1] - bounds[0]);
  }

 private:
  Array<T> items_;
  Array<std::uint32_t> starts_;
};

class Parts {
 public:
  using Map = std::map<std::string, std::shared_ptr<const Part>, std::less<>>;

  /// A JSON object that gives each part's size in bytes and its element type, as in "4096 if".
  std::string layout() const;

  /// Creates lazily loaded parts from a layout, and throws if they total more than `most_bytes`.
  /// Each part is read through the function that `fetcher(name, size)` returns.
  static Parts from_layout(
      std::string_view layout, std::size_t most_bytes,
      const std::function<Part::Fetch(const std::string&, std::size_t)>& fetcher);

  /// T is stored as its bytes, so it must have no padding.
  template <class T>
  void put(const std::string& name, std::vector<T> items,
           std::string_view type = element_type<T>()) {
    put(name, std::make_shared<Part>(std::move(items), type));
  }

  template <class Rows>
  void put_ragged(const std::string& name, Rows rows) {
    put(name + ".starts", narrow_starts(rows.starts));
    put(name, std::move(rows.items));
  }

  void put_text(const std::string& name, std::string_view text) {
    put(name, std::vector<char>(text.begin(), text.end()));
  }

  void put(const std::string& name, std::shared_ptr<const Part> part);

  /// Adds all of `parts` as "folder/name"; `within(folder)` gives them back.
  void put_all(const std::string& folder, const Parts& parts);
  Parts within(const std::string& folder) const;

  bool has(std::string_view name) const { return parts_.contains(name); }

  std::string text(std::string_view name) const { return std::string(find(name)->read_all()); }

  template <class T>
  Array<T> get(std::string_view name) const {
    return Array<T>(find(name));
  }

  template <class T>
  RaggedArray<T> get_ragged(const std::string& name) const {
    return {get<T>(name), get<std::uint32_t>(name + ".starts")};
  }

  /// Moves the parts to huge pages. Call this only if many chunks will be read, because huge pages
  /// are wasteful for one short text.
  void expect_many_reads() const;

  /// Brings every chunk into memory, after which any thread may read.
  void fetch_all() const;

  std::size_t bytes() const;
  const Map& all() const { return parts_; }

 private:
  static std::vector<std::uint32_t> narrow_starts(const std::vector<std::size_t>& starts);
  std::shared_ptr<const Part> find(std::string_view name) const;

  Map parts_;
};

}  // namespace fstore
