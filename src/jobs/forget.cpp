#include "jobs/forget.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "model/model.h"
#include "store/models.h"
#include "store/refresh.h"
#include "text/analyzer_pool.h"

namespace fstore {

namespace {

using Words = std::set<std::string, std::less<>>;

/// The stems of the deleted documents that the store no longer has.
Words lost_stems(Database db, const StoredAnalysis& stored, Dataset& deleted) {
  const Corpus& corpus = deleted.corpus(stored.analysis);
  Query find = db.query("SELECT 1 FROM stems WHERE analysis = ? AND stem = ?");
  Words lost;
  for (StemId stem = 0; stem < corpus.stem_count(); ++stem) {
    if (!find.with(stored.name, corpus.spelling(stem)).next()) lost.emplace(corpus.spelling(stem));
  }
  return lost;
}

/// Adds the terms that it drops to `lost`.
void drop_feature_terms(Job& job, const StoredAnalysis& stored, Dataset& deleted, Words& lost) {
  const Database db = job.db();
  Table terms;
  db.query(
        "SELECT set_id, feature_id, term, name FROM feature_sets JOIN feature_terms ON set_id = id "
        "WHERE analysis_id = ?",
        stored.id)
      .send_to(terms);
  std::map<std::string, std::size_t> dropped;
  Query erase = db.query("DELETE FROM feature_terms WHERE set_id = ? AND feature_id = ?");
  std::shared_ptr<Dataset> remaining;
  for (const Row& row : terms.rows) {
    const auto& term = std::get<std::string>(row[2]);
    if (deleted.rows_holding(stored.analysis, term, Fields::both).empty()) continue;
    if (!remaining) remaining = job.session().all_documents();
    if (!remaining->rows_holding(stored.analysis, term, Fields::both).empty()) continue;
    erase.with(row[0], row[1]).run();
    lost.insert(term);
    ++dropped[std::get<std::string>(row[3])];
  }
  if (dropped.empty()) return;
  db.run(
      "DELETE FROM feature_ranks AS r WHERE NOT EXISTS (SELECT 1 FROM feature_terms WHERE (set_id, "
      "feature_id) = (r.set_id, r.feature_id))");
  for (const auto& [name, count] : dropped) {
    job.note(fmt::format("the feature set '{}' lost {} that no other document has", name,
                         counted(count, "term")));
  }
}

/// A cell may hold a term, or words as they were written.
bool mentions_any(std::string_view cell, const Words& words, AnalyzerPool& pool) {
  const auto is_among = [&](std::string_view word) { return words.contains(word); };
  if (is_among(cell) || std::ranges::any_of(split(cell, " "), is_among)) return true;
  const Text text{"", cell};
  Ragged<StemId> stems;
  pool.analyse({&text, 1}, stems);
  return std::ranges::any_of(stems.items,
                             [&](StemId stem) { return is_among(pool.stems()[stem]); });
}

void drop_results(Job& job, const Analysis& analysis, const Words& lost) {
  if (lost.empty()) return;
  AnalyzerPool pool(analysis);
  Words experiments;
  for (Query cells = job.db().query("SELECT DISTINCT experiment, atom FROM experiment_tables, "
                                    "json_tree(rows) WHERE type = 'text'");
       cells.next();) {
    if (mentions_any(cells.text(1), lost, pool)) experiments.emplace(cells.text(0));
  }
  for (const std::string& name : experiments) {
    job.db().run("DELETE FROM experiment_tables WHERE experiment = ?", name);
    job.note(
        fmt::format("the results of the experiment '{}' held their words, and are gone; "
                    "fstore run makes them anew",
                    name));
  }
}

bool may_hold(Database db, std::int64_t model_id, const Dataset& deleted, const Words& lost) {
  try {
    const std::shared_ptr<Model> model = load_model(db, model_id);
    const auto is_deleted = [&](std::int64_t id) {
      return std::ranges::binary_search(deleted.ids, id);
    };
    if (std::ranges::any_of(model->training_ids().all(), is_deleted)) return true;
    // It may have learnt from them under other ids.
    for (const Vocabulary::Source& source : model->vocabulary().sources()) {
      for (const std::string& stem : lost) {
        if (source.stems.find(stem) != not_found) return true;
      }
    }
    return false;
  } catch (const Error&) {
    return true;  // a damaged model cannot say, and must not stand in the way
  }
}

void name_models(Job& job, const Dataset& deleted, const Words& lost) {
  for (Query all =
           job.db().query("SELECT id, name FROM models WHERE layout IS NOT NULL ORDER BY id");
       all.next();) {
    if (!may_hold(job.db(), all.integer(0), deleted, lost)) continue;
    job.note(
        fmt::format("the model '{}' learnt from what was removed, and may hold its terms until it "
                    "is trained again or removed",
                    all.text(1)));
  }
}

}  // namespace

void forget_documents(Job& job, Dataset& documents) {
  const Database db = job.db();
  const std::vector<StoredAnalysis> analyses = all_analyses(db);
  for (const StoredAnalysis& stored : analyses) documents.corpus(stored.analysis);  // while it can

  Query erase = db.query("DELETE FROM documents WHERE id = ?");
  for (const std::int64_t id : documents.ids) erase.with(id).run();
  refresh(db);

  Words all_lost;
  for (const StoredAnalysis& stored : analyses) {
    Words lost = lost_stems(db, stored, documents);
    drop_feature_terms(job, stored, documents, lost);
    drop_results(job, stored.analysis, lost);
    all_lost.merge(lost);
  }
  name_models(job, documents, all_lost);
}

}  // namespace fstore
