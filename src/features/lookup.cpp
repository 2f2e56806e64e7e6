#include "features/lookup.h"

#include <algorithm>

#include "base/hash.h"
#include "base/vector_code.h"

namespace fstore {

namespace {

std::uint32_t first_slot(std::uint64_t hash, std::size_t slots) {
  return (hash >> 32) * slots >> 32;
}
std::uint32_t next_slot(std::uint32_t slot, std::size_t slots) {
  return slot + 1 == slots ? 0 : slot + 1;
}

std::uint64_t hash_ngram(const StemId* stems, std::size_t length) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < length; ++i)
    hash = (hash ^ hash >> 29 ^ stems[i]) * 0x9E3779B97F4A7C15;
  return hash;
}

constexpr std::size_t bucket_size = 4;
using Bucket = Simd<bucket_size>;

/// A key's search starts at the first of a group of `together` slots.
template <class HashOf>
std::vector<std::uint32_t> fill_slots(std::size_t keys, std::size_t together, HashOf hash_of) {
  const std::size_t groups = keys * 7 / 4 / together + 1;
  std::vector<std::uint32_t> slots(groups * together, not_found);
  for (std::uint32_t number = 0; number < keys; ++number) {
    std::uint32_t slot = first_slot(hash_of(number), groups) * together;
    while (slots[slot] != not_found) slot = next_slot(slot, slots.size());
    slots[slot] = number;
  }
  return slots;
}

/// The index of a slot's n-gram number. Its stems follow, `bucket_size` words apart.
std::size_t word_of(std::size_t slot, std::size_t length) {
  return slot / bucket_size * bucket_size * (length + 1) + slot % bucket_size;
}

}  // namespace

Parts NameTable::build(Ragged<char> names) {
  Parts parts;
  parts.put("slots", fill_slots(names.size(), 1, [&](std::uint32_t number) {
              return hash_bytes(view_of(names[number]));
            }));
  parts.put_ragged("names", std::move(names));
  return parts;
}

NameTable::NameTable(const Parts& parts)
    : names_(parts.get_ragged<char>("names")), slots_(parts.get<std::uint32_t>("slots")) {}

std::uint32_t NameTable::find(std::string_view name) const {
  std::uint32_t slot = first_slot(hash_bytes(name), slots_.size());
  for (std::size_t tries = 0; tries < slots_.size();
       ++tries, slot = next_slot(slot, slots_.size())) {
    const std::uint32_t number = slots_[slot];
    if (number == not_found || (*this)[number] == name) return number;
  }
  damaged_model();
}

Parts NgramTable::build(std::vector<StemId> ngrams, std::size_t length) {
  std::vector<std::uint32_t> places(ngrams.size() / length);
  std::vector<std::uint32_t> slots;
  if (length == 1) {
    slots.resize(std::ranges::max(ngrams) + 2, not_found);  // the last is for unknown ids
    for (std::uint32_t number = 0; number < ngrams.size(); ++number) slots[ngrams[number]] = number;
    places = std::move(ngrams);
  } else {
    const auto numbers = fill_slots(places.size(), bucket_size, [&](std::uint32_t number) {
      return hash_ngram(&ngrams[number * length], length);
    });
    slots.resize(numbers.size() * (length + 1), not_found);
    for (std::uint32_t slot = 0; slot < numbers.size(); ++slot) {
      if (numbers[slot] == not_found) continue;
      places[numbers[slot]] = slot;
      std::uint32_t* words = &slots[word_of(slot, length)];
      words[0] = numbers[slot];
      for (std::size_t k = 0; k < length; ++k)
        words[(k + 1) * bucket_size] = ngrams[numbers[slot] * length + k];
    }
  }
  Parts parts;
  parts.put("slots", std::move(slots));
  parts.put("places", std::move(places));
  return parts;
}

NgramTable::NgramTable(const Parts& parts, std::size_t length)
    : length_(length),
      places_(parts.get<std::uint32_t>("places")),
      slots_(parts.get<std::uint32_t>("slots")) {
  if (length == 0 || length > max_ngram_length || slots_.size() == 0) damaged_model();
}

std::vector<StemId> NgramTable::operator[](std::uint32_t number) const {
  if (length_ == 1) return {places_[number]};
  std::vector<StemId> stems(length_);
  for (std::size_t k = 0; k < length_; ++k)
    stems[k] = slots_[word_of(places_[number], length_) + (k + 1) * bucket_size];
  return stems;
}

void NgramTable::find_all(Stems ngrams, std::span<std::uint32_t> numbers, Scratch& scratch) const {
  // The lengths of the default blocks have unrolled loops.
  if (length_ == 2) return probe_all<2>(ngrams, numbers, scratch);
  if (length_ == 3) return probe_all<3>(ngrams, numbers, scratch);
  if (length_ == 5) return probe_all<5>(ngrams, numbers, scratch);
  if (length_ > 2) return probe_all<0>(ngrams, numbers, scratch);
  const std::size_t count = size();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = slots_[std::min<std::size_t>(ngrams[i], slots_.size() - 1)];
    if (numbers[i] + 1 > count) damaged_model();
  }
}

/// Probes all n-grams in rounds, without branching on the results, so that many memory reads
/// overlap. If Length is 0, the length is taken at run time.
template <std::size_t Length>
void NgramTable::probe_all(Stems ngrams, std::span<std::uint32_t> numbers, Scratch& pending) const {
  const std::size_t length = Length == 0 ? length_ : Length;
  const std::size_t words = bucket_size * (length + 1);
  const std::size_t buckets = slots_.size() / words;
  const std::size_t known = size();
  pending.resize(std::max(pending.size(), numbers.size()));
  std::size_t count = numbers.size();
  for (std::uint32_t i = 0; i < count; ++i)
    pending[i] = {i, first_slot(hash_ngram(&ngrams[i * length], length), buckets)};
  for (std::size_t round = 0; count != 0; ++round) {
    if (round == buckets) damaged_model();
    for (const Pending probe : std::span(pending).first(count)) {
      slots_.prefetch(probe.bucket * words);
      slots_.prefetch(probe.bucket * words + words - 1);
    }
    for (Pending& probe : std::span(pending).first(count)) {
      const auto* bucket = reinterpret_cast<const Bucket::WordsAt*>(
          slots_.slice(probe.bucket * words, words).data());
      Bucket::Words found = ~bucket[0];  // 0 where a slot is empty or holds another n-gram
      for (std::size_t k = 0; k < length; ++k)
        found &= bucket[k + 1] == static_cast<std::int32_t>(ngrams[probe.query * length + k]);
      const std::uint32_t number = ~(found[0] | found[1] | found[2] | found[3]);
      if (number + 1 > known) damaged_model();
      numbers[probe.query] = number;
      probe.again = (number == not_found ? 1 : 0) & (~bucket[0][bucket_size - 1] != 0 ? 1 : 0);
    }
    // A separate loop, because loads would stall behind stores whose addresses are not yet known.
    std::size_t left = 0;
    for (const Pending probe : std::span(pending).first(count)) {
      pending[left] = {probe.query, next_slot(probe.bucket, buckets)};
      left += probe.again;
    }
    count = left;
  }
}

}  // namespace fstore
