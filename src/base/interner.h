#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace fstore {

/// Numbers distinct strings from 0, in order of first appearance. The returned views stay valid for
/// the lifetime of the Interner.
class Interner {
 public:
  Interner();
  ~Interner();
  Interner(Interner&&) noexcept;
  Interner& operator=(Interner&&) noexcept;

  std::uint32_t add(std::string_view text);
  std::optional<std::uint32_t> find(std::string_view text) const;

  std::size_t size() const { return strings_.size(); }
  std::string_view operator[](std::uint32_t number) const { return strings_[number]; }

 private:
  struct Table;
  std::unique_ptr<Table> table_;
  std::vector<std::string_view> strings_;
};

}  // namespace fstore
