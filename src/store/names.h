#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/database.h"
#include "text/analysis.h"

namespace fstore {

/// A kind of named object in a store: analysis, feature set or model.
struct NamedKind {
  const char* noun;  // as in `runs.kind`
  std::string_view table;
  std::string_view verb;  // the command that creates an object of this kind

  bool operator==(const NamedKind& other) const { return table == other.table; }
};

inline constexpr NamedKind analysis_kind{"analysis", "analyses", "analysis"};
inline constexpr NamedKind feature_set_kind{"feature set", "feature_sets", "select"};
inline constexpr NamedKind model_kind{"model", "models", "train"};

const NamedKind& named_kind(std::string_view noun);

std::optional<std::int64_t> find_id(Database db, const NamedKind& kind, std::string_view name);

/// Throws if the name is unknown. The message lists the names that exist.
std::int64_t id_of(Database db, const NamedKind& kind, std::string_view name);

struct StoredAnalysis {
  std::int64_t id;
  std::string name;
  Analysis analysis;
};

StoredAnalysis load_analysis(Database db, std::string_view name);
std::vector<StoredAnalysis> all_analyses(Database db);

/// Fills in the stemmer fingerprint of `analysis`, which belongs to the stored analysis or model
/// `id`. Format 1 recorded no fingerprint, so it is inferred from the run's Snowball version.
Analysis with_known_fingerprint(Database db, const NamedKind& kind, std::int64_t id,
                                Analysis analysis);

/// Throws, saying what to do, if this machine's stemmer is not the one that made the analysis.
void require_same_stemmer(const StoredAnalysis& stored);

}  // namespace fstore
