#pragma once

#include <cstdint>
#include <span>

#include "store/connection.h"
#include "store/names.h"

namespace fstore {

/// Analyses the documents, and stores their packed occurrences and any new stems. They must have
/// none yet. The cost depends on these documents, not on the size of the store.
void index_documents(Connection& db, const StoredAnalysis& analysis,
                     std::span<const std::int64_t> ids);

/// Makes an analysis and applies it to every document, unless the store has the same one under
/// that name already. Throws if it has another, because an analysis never changes.
StoredAnalysis add_analysis(Connection& db, const std::string& name, AnalysisOptions options,
                            const FileReader& read = read_file);

std::int64_t count_stems(Connection& db, const StoredAnalysis& analysis);

}  // namespace fstore
