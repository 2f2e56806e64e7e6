#include "store/packed.h"

#include <bit>
#include <charconv>
#include <cstring>

#include "base/hash.h"

namespace fstore {

WrittenId::WrittenId(StemId id) {
  char* end = std::to_chars(digits_, digits_ + sizeof digits_ - 1, id).ptr;
  *end = ',';
  size_ = end + 1 - digits_;
}

std::string_view pack_stems(Stems stems, std::span<const WrittenId> written,
                            std::vector<char>& buffer) {
  buffer.resize(std::max(buffer.size(), 2 + stems.size() * sizeof(WrittenId)));
  char* end = buffer.data();
  *end++ = '[';
  for (const StemId stem : stems) {
    const WrittenId id = written[stem];
    std::memcpy(end, &id, sizeof id);
    end += id.size_;
  }
  if (!stems.empty()) --end;
  *end++ = ']';
  return {buffer.data(), end};
}

bool unpack_stems(std::string_view json, std::vector<StemId>& stems) {
  if (json == "[]") return true;
  if (!json.starts_with('[') || !json.ends_with(']')) return false;
  const char* last = &json.back();
  for (const char* at = json.data() + 1;; ++at) {
    StemId stem = 0;
    const auto [end, error] = std::from_chars(at, last, stem);
    if (error != std::errc()) return false;
    stems.push_back(stem);
    at = end;
    if (*at != ',') return at == last;
  }
}

bool unpack_document(std::int64_t document_id, Text packed, std::int64_t checksum,
                     Ragged<StemId>& sequences) {
  if (packed_checksum(document_id, packed.title, packed.text) != checksum) return false;
  for (const std::string_view field : {packed.title, packed.text}) {
    if (!unpack_stems(field, sequences.items)) return false;
    sequences.end_row();
  }
  return true;
}

std::int64_t packed_checksum(std::int64_t document_id, std::string_view title_stems,
                             std::string_view text_stems) {
  return hash_bytes(text_stems, hash_bytes(title_stems, document_id));
}

std::int64_t prediction_checksum(std::int64_t document_id, std::int64_t best, double probability,
                                 std::string_view assigned, std::string_view scores) {
  const std::uint64_t numbers =
      mix(mix(document_id) ^ best) ^ std::bit_cast<std::uint64_t>(probability);
  return hash_bytes(scores, hash_bytes(assigned, numbers));
}

std::int64_t stem_checksum(std::int64_t id, std::string_view stem) {
  return hash_bytes(stem, mix(id));
}

}  // namespace fstore
