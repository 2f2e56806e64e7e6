#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "encoder/encoder.h"
#include "store/database.h"

// The tables `encoders` and `document_vectors`. A store has one encoder at a time. A trigger
// deletes a document's vector when its text changes, so a vector is either current or absent.

namespace fstore {

struct StoredEncoder {
  std::string name;
  std::uint64_t hash;
};

std::optional<StoredEncoder> stored_encoder(Database db);

/// Throws if the store has an encoder, and its files or its prompt are not this one's.
void require_same_encoder(Database db, const Encoder& encoder);

/// Makes it the store's encoder. The vectors stay only if they came from the same files.
void record_encoder(Database db, const Encoder& encoder);

std::size_t count_vectors(Database db);
std::size_t count_without_vector(Database db);

/// The lowest ids, from `first` on, of documents that have no vector.
std::vector<std::int64_t> ids_without_vector(Database db, std::int64_t first, std::size_t limit);

/// Stores a row of `vectors` for each document that still has the text with that hash.
void save_vectors(Database db, const Encoder& encoder, std::span<const std::int64_t> ids,
                  std::span<const std::int64_t> text_hashes, const Grid<float>& vectors);

/// Visits the vectors in order of document. One that does not match its checksum is given as empty.
void read_vectors(Database db,
                  const std::function<void(std::int64_t id, std::span<const float> vector)>& visit);

/// The documents whose vectors do not match their checksums.
std::vector<std::int64_t> with_damaged_vector(Database db);
void delete_damaged_vectors(Database db);

}  // namespace fstore
