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

/// Deletes the stems and packed occurrences of every analysis.
void clear_index(Connection& db);
void save_settings(Connection& db, std::int64_t id, const Analysis& analysis);
/// Sets the columns `ngrams` and `sorted`, which repeat two of the settings.
void restore_columns(Connection& db, const StoredAnalysis& stored);

std::int64_t count_stems(Connection& db, const StoredAnalysis& analysis);

}  // namespace fstore
