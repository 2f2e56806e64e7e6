#pragma once

#include <cstdint>
#include <span>

#include "store/names.h"

namespace fstore {

/// Analyses the documents, and stores their packed occurrences and any new stems. They must have
/// none yet. The cost depends on these documents, not on the size of the store.
void index_documents(Database db, const StoredAnalysis& analysis,
                     std::span<const std::int64_t> ids);

/// The digest of all the texts, which each analysis's run holds: the sum of their hashes, so that
/// new documents can be added to it.
std::uint64_t texts_digest(Database db);
std::uint64_t recorded_texts_digest(Database db);
void record_texts_digest(Database db, std::uint64_t digest);

}  // namespace fstore
