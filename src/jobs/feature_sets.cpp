#include "jobs/feature_sets.h"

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

FeatureSet load_feature_set(Session& session, const std::string& name) {
  const Database db = session.db();
  const std::int64_t id = id_of(db, feature_set_kind, name);
  if (session.has_stand_in())
    return choose_feature_set(session, run_options(db, feature_set_kind, name));

  const auto analysis = db.text(
      "SELECT a.name FROM feature_sets AS s JOIN analyses AS a "
      "ON a.id = analysis_id WHERE s.id = ?",
      id);
  FeatureSet set{session.analysis(analysis.value_or(""))};
  Query rows = db.query(
      "SELECT term, field, category, score, rank, documents FROM feature_ranks "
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
  }
  return set;
}

void save_feature_set(Session& session, const std::string& name, const FeatureSet& set) {
  const Database db = session.db();
  std::int64_t shortest = max_ngram_length;
  std::int64_t longest = 0;
  for (const RankedTerm& term : set.terms) {
    shortest = std::min<std::int64_t>(shortest, term_length(term.term));
    longest = std::max<std::int64_t>(longest, term_length(term.term));
  }
  db.run("DELETE FROM feature_sets WHERE name = ?", name);
  db.run("INSERT INTO feature_sets (name, analysis_id, shortest, longest) VALUES (?, ?, ?, ?)",
         name, set.analysis.id, shortest, longest);
  const std::int64_t id = db.last_id();

  const std::shared_ptr<Dataset> training = session.training();
  Contingency table(training->labels);
  BulkInsert terms(db, "feature_terms", 7);
  BulkInsert ranks(db, "feature_ranks", 6);
  std::map<std::pair<std::string_view, Fields>, std::int64_t> feature_ids;
  std::int64_t position = 0;
  for (const RankedTerm& term : set.terms) {
    const auto [column, is_new] =
        feature_ids.try_emplace({term.term, term.fields}, feature_ids.size() + 1);
    if (is_new) {
      const auto documents = training->rows_holding(set.analysis.analysis, term.term, term.fields);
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

}  // namespace fstore
