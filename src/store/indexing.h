#pragma once

#include <cstdint>
#include <span>

#include "store/connection.h"
#include "store/names.h"

namespace fstore {

/// Analyses documents that are not indexed yet, and stores their packed occurrences and any new
/// stems. The cost depends on these documents, not on the size of the store.
void index_documents(Connection& db, const StoredAnalysis& analysis,
                     std::span<const std::int64_t> ids);

/// Creates an analysis and applies it to every document. If the name exists with the same settings,
/// returns the stored analysis. Throws if the settings differ, because an analysis never changes.
StoredAnalysis add_analysis(Connection& db, const std::string& name, AnalysisOptions options,
                            const FileReader& read = read_file);

std::int64_t count_stems(Connection& db, const StoredAnalysis& analysis);

}  // namespace fstore
