#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/corpus.h"

// The rows of `packed_occurrences`.

namespace fstore {

constexpr std::int64_t most_stems = 1 << 28;

/// A stem id already formatted as JSON digits, so that packing an array only copies bytes.
class WrittenId {
 public:
  explicit WrittenId(StemId id);

 private:
  friend std::string_view pack_stems(Stems stems, std::span<const WrittenId> written,
                                     std::vector<char>& buffer);

  char digits_[11]{};  // followed by a comma
  std::uint8_t size_;
};

/// Writes the JSON array of `written[stem]` for each stem into `buffer`, and returns a view of it.
std::string_view pack_stems(Stems stems, std::span<const WrittenId> written,
                            std::vector<char>& buffer);

/// Appends the ids to `stems`. Returns false unless `json` is in the form of `pack_stems`.
bool unpack_stems(std::string_view json, std::vector<StemId>& stems);

/// Appends one row for the title and one for the text. Returns false if either is malformed or the
/// checksum does not match.
bool unpack_document(std::int64_t document_id, Text packed, std::int64_t checksum,
                     Ragged<StemId>& sequences);

std::int64_t packed_checksum(std::int64_t document_id, std::string_view title_stems,
                             std::string_view text_stems);

/// The checksum of a row of `packed_predictions`.
std::int64_t prediction_checksum(std::int64_t document_id, std::int64_t best, double probability,
                                 std::string_view assigned, std::string_view scores);

/// An analysis's checksum is the XOR of its stems' checksums, so it can be updated incrementally.
std::int64_t stem_checksum(std::int64_t id, std::string_view stem);

}  // namespace fstore
