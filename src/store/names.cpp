#include "store/names.h"

#include "base/strings.h"

namespace fstore {

const NamedKind& named_kind(std::string_view noun) {
  for (const NamedKind* kind : {&analysis_kind, &feature_set_kind, &model_kind}) {
    if (noun == kind->noun) return *kind;
  }
  fail("this fstore knows no run of the kind '{}'", noun);
}

std::optional<std::int64_t> find_id(Database db, const NamedKind& kind, std::string_view name) {
  return db.integer(fmt::format("SELECT id FROM {} WHERE name = ?", kind.table), name);
}

std::int64_t id_of(Database db, const NamedKind& kind, std::string_view name) {
  if (const auto id = find_id(db, kind, name)) return *id;
  const auto names = db.texts(fmt::format("SELECT name FROM {} ORDER BY id", kind.table));
  fail("there is no {} named '{}'; {}", kind.noun, name,
       names.empty() ? fmt::format("make one with fstore {}", kind.verb)
                     : fmt::format("the store has: {}", some_of(names)));
}

Analysis with_known_fingerprint(Database db, const NamedKind& kind, std::int64_t id,
                                Analysis analysis) {
  if (!analysis.fingerprint.stemming.empty() || analysis.stemmer == "none") return analysis;
  const auto by_snowball_2_2 = db.integer(
      fmt::format(R"(SELECT 1 FROM runs WHERE kind = ? AND versions GLOB '*"stemmer":"2.2.*' )"
                  "AND name = (SELECT name FROM {} WHERE id = ?)",
                  kind.table),
      kind.noun, id);
  if (by_snowball_2_2) analysis.fingerprint.stemming = snowball_2_2_fingerprint(analysis.stemmer);
  return analysis;
}

void require_same_stemmer(const StoredAnalysis& stored) {
  if (stored.analysis.has_local_stemmer()) return;
  fail(
      "the analysis '{}' was made with a version of Snowball that gives other stems than the one "
      "here; run fstore check DB --rebuild, then fstore retrain DB",
      stored.name);
}

StoredAnalysis load_analysis(Database db, std::string_view name) {
  const std::int64_t id = id_of(db, analysis_kind, name);
  const auto settings = db.text("SELECT settings FROM analyses WHERE id = ?", id);
  return {id, std::string(name),
          with_known_fingerprint(db, analysis_kind, id,
                                 Analysis::from_settings(settings.value_or("")))};
}

std::vector<StoredAnalysis> all_analyses(Database db) {
  std::vector<StoredAnalysis> analyses;
  for (Query all = db.query("SELECT name FROM analyses ORDER BY id"); all.next();) {
    analyses.push_back(load_analysis(db, all.text(0)));
  }
  return analyses;
}

}  // namespace fstore
