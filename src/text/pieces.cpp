#include "text/pieces.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "text/symbols.h"

namespace fstore {

namespace {

using Byte = std::uint8_t;
constexpr std::size_t block = 64;

// Every x86-64 and ARM64 processor has 16-byte vectors. A comparison gives 0xFF or 0 per byte.
using Bytes [[gnu::vector_size(16)]] = Byte;

Bytes load(const Byte* bytes) {
  Bytes loaded;
  std::memcpy(&loaded, bytes, sizeof loaded);
  return loaded;
}

Bytes within(Bytes bytes, Byte first, Byte count) {
  return reinterpret_cast<Bytes>(bytes - first < count);
}
Bytes maybe_digit(Bytes bytes) { return within(bytes, '0', 10) | within(bytes, 0x80, 0x80); }
Bytes maybe_letter(Bytes bytes) {
  return within(bytes | 0x20, 'a', 26) | within(bytes, 0x80, 0x80);
}

/// Reads one byte before `text` and one after its end.
void lower(const Byte* text, std::size_t size, Byte case_bit, Byte* lowered) {
  for (std::size_t i = 0; i < size; i += sizeof(Bytes)) {
    const Bytes before = load(text + i - 1);
    const Bytes bytes = load(text + i);
    const Bytes after = load(text + i + 1);
    const Bytes kept =
        maybe_letter(bytes) | maybe_digit(bytes) | within(bytes, '!', 1) | within(bytes, '?', 1) |
        (within(bytes, '\'', 1) & maybe_letter(before) & maybe_letter(after)) |
        (within(bytes, ',', 3) & maybe_digit(before) & maybe_digit(after)) |  // , - .
        (within(bytes, ' ', 1) & within(before, '0', 10) & within(after, '0', 10));
    const Bytes small = (bytes | (within(bytes, 'A', 26) & case_bit)) & kept;
    std::memcpy(lowered + i, &small, sizeof small);
  }
}

/// Whether any of 64 bytes is `+` or `#`, or is `:` or `;` with no space after it.
bool may_start_symbol(const Byte* text) {
  Bytes found{};
  for (std::size_t i = 0; i < block; i += sizeof(Bytes)) {
    const Bytes bytes = load(text + i);
    found |= reinterpret_cast<Bytes>((((bytes | 1) == ';') & (load(text + i + 1) != ' ')) |
                                     ((bytes | 8) == '+'));
  }
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
  return (halves[0] | halves[1]) != 0;
}

/// Puts back the symbols that start in the block at `first`. They are rare, so this may be slow.
void restore_symbols(std::string_view text, std::size_t first, Byte* lowered) {
  for (std::size_t at = first; at < std::min(first + block, text.size()); ++at) {
    if (lowered[at] != 0) continue;
    const std::string_view rest = text.substr(at);
    std::size_t length = emoticon_length(rest);
    if (length == 0 && at != 0 && is_ascii_letter(text[at - 1])) length = name_suffix_length(rest);
    std::copy_n(rest.begin(), length, lowered + at);
  }
}

/// A bit for each of 64 bytes, set where the byte is not zero.
std::uint64_t nonzero_bits(const Byte* bytes) {
  constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
  constexpr std::uint64_t gather_high_bits = 0x0002040810204081;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < block; i += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + i, sizeof word);
    const std::uint64_t high_bits = (((word & low_bits) + low_bits) | word) & ~low_bits;
    bits |= (high_bits * gather_high_bits) >> 56 << i;
  }
  return bits;
}

template <class T>
void grow(std::vector<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

PieceCutter::PieceCutter(const Analysis& analysis)
    : keeps_symbols_(analysis.symbols), case_bit_(analysis.casing == Casing::turkish ? 0 : 0x20) {}

std::span<const std::uint32_t> PieceCutter::cut(std::string_view text) {
  const std::size_t size = (text.size() / block + 1) * block;  // ends in at least one zero
  grow(padded_, size + 2);
  grow(lowered_, size + padding);
  std::copy_n(reinterpret_cast<const Byte*>(text.data()), text.size(), &padded_[1]);
  std::fill_n(&padded_[1 + text.size()], size + 1 - text.size(), 0);
  lower(&padded_[1], size, case_bit_, lowered_.data());

  std::size_t count = 0;
  std::uint64_t inside = 0;
  for (std::size_t at = 0; at < size; at += block) {
    grow(edges_, count + block);
    if (keeps_symbols_ && may_start_symbol(&padded_[1 + at])) {
      restore_symbols(text, at, lowered_.data());
    }
    const std::uint64_t bits = nonzero_bits(&lowered_[at]);
    for (std::uint64_t edges = bits ^ (bits << 1 | inside); edges != 0; edges &= edges - 1) {
      edges_[count++] = at + std::countr_zero(edges);
    }
    inside = bits >> 63;
  }
  return {edges_.data(), count};
}

}  // namespace fstore
