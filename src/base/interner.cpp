#include "base/interner.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <memory_resource>

#include "base/hash.h"

namespace fstore {

/// The hash is cached so that growing the table does not read the strings.
struct InternedString {
  std::string_view text;
  std::uint32_t hash;
  std::uint32_t number;

  InternedString(std::string_view text, std::uint32_t number)
      : text(text), hash(hash_bytes(text)), number(number) {}
  bool operator==(const InternedString& other) const {
    return hash == other.hash && text == other.text;
  }
};

inline std::size_t hash_value(const InternedString& known) { return known.hash; }

struct Interner::Table {
  std::pmr::monotonic_buffer_resource bytes;
  boost::unordered_flat_set<InternedString> known;
};

Interner::Interner() : table_(std::make_unique<Table>()) {}
Interner::~Interner() = default;
Interner::Interner(Interner&&) noexcept = default;
Interner& Interner::operator=(Interner&&) noexcept = default;

std::uint32_t Interner::add(std::string_view text) {
  InternedString entry(text, size());
  if (const auto found = table_->known.find(entry); found != table_->known.end()) {
    return found->number;
  }
  char* copy = static_cast<char*>(table_->bytes.allocate(text.size() + 1, 1));
  std::ranges::copy(text, copy);
  entry.text = strings_.emplace_back(copy, text.size());
  table_->known.insert(entry);
  return entry.number;
}

std::optional<std::uint32_t> Interner::find(std::string_view text) const {
  const auto found = table_->known.find(InternedString(text, 0));
  return found == table_->known.end() ? std::nullopt : std::optional(found->number);
}

}  // namespace fstore
