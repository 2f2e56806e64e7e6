#include "store/feature_sets.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "store/bulk_insert.h"
#include "terms/contingency.h"

namespace fstore {

std::size_t FeatureSet::columns() const {
  std::set<std::pair<std::string_view, Fields>> distinct;
  for (const RankedTerm& term : terms) distinct.emplace(term.term, term.fields);
  return distinct.size();
}

Block FeatureSet::block() const {
  return {analysis.name,
          analysis.analysis,
          1,
          Fields::both,
          1,
          std::vector<SelectedTerm>(terms.begin(), terms.end())};
}

FeatureSet load_feature_set(Connection& db, const std::string& name) {
  const std::int64_t id = id_of(db, feature_set_kind, name);
  const auto analysis = db.text(
      "SELECT a.name FROM feature_sets AS s JOIN analyses AS a "
      "ON a.id = analysis_id WHERE s.id = ?",
      id);
  FeatureSet set{load_analysis(db, analysis.value_or(""))};
  Statement rows = db.query(
      "SELECT term, field, category, score, rank, documents, feature_id FROM feature_ranks "
      "JOIN feature_terms USING (set_id, feature_id) WHERE set_id = ? ORDER BY position",
      id);
  while (rows.next()) {
    RankedTerm& term = set.terms.emplace_back();
    term.term = rows.text(0);
    term.fields = parse_fields(rows.text(1));
    if (!rows.is_null(2)) term.category = rows.text(2);
    if (!rows.is_null(3)) term.score = rows.real(3);
    term.rank = rows.integer(4);
    term.documents = rows.integer(5);
    term.feature_id = rows.integer(6);
  }
  return set;
}

void save_feature_set(Connection& db, const std::string& name, const FeatureSet& set,
                      Dataset& training) {
  std::int64_t shortest = max_ngram_length;
  std::int64_t longest = 0;
  for (const RankedTerm& term : set.terms) {
    shortest = std::min<std::int64_t>(shortest, term_length(term.term));
    longest = std::max<std::int64_t>(longest, term_length(term.term));
  }
  db.run("DELETE FROM feature_sets WHERE name = ?", name);
  db.run("INSERT INTO feature_sets (name, analysis_id, shortest, longest) VALUES (?, ?, ?, ?)",
         name, set.analysis.id, shortest, longest);
  const std::int64_t id = db.getLastInsertRowid();

  Contingency table(training.labels);
  BulkInsert terms(db, "feature_terms", 7);
  BulkInsert ranks(db, "feature_ranks", 6);
  std::map<std::pair<std::string_view, Fields>, std::int64_t> feature_ids;
  std::int64_t position = 0;
  for (const RankedTerm& term : set.terms) {
    const auto [column, is_new] =
        feature_ids.try_emplace({term.term, term.fields}, feature_ids.size() + 1);
    if (is_new) {
      const auto documents = training.rows_holding(set.analysis.analysis, term.term, term.fields);
      table.count(documents);
      terms.add(id, term.term, name_of(term.fields), column->second,
                static_cast<std::int64_t>(term_length(term.term)), std::ssize(documents),
                std::ssize(table.present()));
    }
    ranks.add(id, ++position, column->second,
              term.category ? BulkInsert::Cell(*term.category) : BulkInsert::Cell(), term.rank,
              term.score ? BulkInsert::Cell(*term.score) : BulkInsert::Cell());
  }
  terms.flush();
  ranks.flush();
}

std::vector<std::string> feature_sets_of(Connection& db, std::string_view analysis) {
  return db.texts("SELECT name FROM feature_sets WHERE analysis_id = ? ORDER BY name",
                  find_id(db, analysis_kind, analysis));
}

void delete_features(Connection& db, const std::string& name, std::span<const std::int64_t> ids) {
  for (const char* table : {"feature_terms", "feature_ranks"}) {
    db.run(fmt::format("DELETE FROM {} WHERE set_id = ? AND feature_id IN ({})", table,
                       fmt::join(ids, ",")),
           id_of(db, feature_set_kind, name));
  }
}

}  // namespace fstore
