#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "encoder/encoder.h"
#include "store/database.h"
#include "text/dataset.h"

// The tables `encoders` and `document_vectors`. A trigger deletes a document's vectors when its
// text changes, so a vector is either current or absent. An encoder is identified by its hash.

namespace fstore {

struct StoredEncoder {
  std::string name;
  std::uint64_t hash;
  std::string prompt;
};

/// Empty for a store of format 1.
std::vector<StoredEncoder> stored_encoders(Database db);

/// Throws if the store has vectors from other files that had this encoder's name.
void require_same_files(Database db, const Encoder& encoder);

/// Adds the encoder, or records its new name. Throws as `require_same_files` does.
void record_encoder(Database db, const Encoder& encoder);

/// Follows an encoder whose folder has moved. Any other name is returned as it is.
std::string present_name_of_encoder(Database db, const std::string& name);

/// Deletes every other encoder, with its vectors.
void delete_other_encoders(Database db, const Encoder& kept);

std::size_t count_vectors(Database db, std::uint64_t encoder_hash);

/// Those of the documents that have no vector from the encoder.
std::vector<std::int64_t> without_vector(Database db, std::uint64_t encoder_hash,
                                         std::span<const std::int64_t> ids);

/// Stores a row of `vectors` for each document that still has the text with that hash.
void save_vectors(Database db, const Encoder& encoder, std::span<const std::int64_t> ids,
                  std::span<const std::int64_t> text_hashes, const Grid<float>& vectors);

/// A row for each of the ascending ids. Vectors that the store lacks are computed, but not saved.
Grid<float> load_vectors(Database db, const VectorSource& source,
                         std::span<const std::int64_t> ids);

/// The documents whose vectors do not match their checksums.
std::vector<std::int64_t> with_damaged_vector(Database db);
void delete_damaged_vectors(Database db);

}  // namespace fstore
