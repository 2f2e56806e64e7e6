#include "api/forget.h"

#include <algorithm>
#include <set>

#include "api/experiment/stored.h"
#include "model/model.h"
#include "store/documents.h"
#include "store/models.h"
#include "store/refresh.h"
#include "store/removals.h"
#include "text/analyzer_pool.h"

namespace fstore {

namespace {

using Words = std::set<std::string, std::less<>>;

/// The stems that occurred only in the deleted documents.
Words lost_stems(Connection& db, const StoredAnalysis& stored, Dataset& deleted) {
  const Corpus& corpus = deleted.corpus(stored.analysis);
  Statement find = db.query("SELECT 1 FROM stems WHERE analysis = ? AND stem = ?");
  Words lost;
  for (StemId stem = 0; stem < corpus.stem_count(); ++stem) {
    if (!find.with(stored.name, corpus.spelling(stem)).next()) lost.emplace(corpus.spelling(stem));
  }
  return lost;
}

/// Drops the feature terms that occurred only in the deleted documents, and adds them to `lost`.
void drop_feature_terms(Store& store, const StoredAnalysis& stored, Dataset& deleted, Words& lost) {
  for (const std::string& name : feature_sets_of(store.db(), stored.name)) {
    std::set<std::int64_t> dropped;
    for (const RankedTerm& term : load_feature_set(store.db(), name).terms) {
      const auto is_in = [&](Dataset& documents) {
        return !documents.rows_holding(stored.analysis, term.term, Fields::both).empty();
      };
      if (!is_in(deleted) || is_in(*store.session().all_documents())) continue;
      dropped.insert(term.feature_id);
      lost.insert(term.term);
    }
    if (dropped.empty()) continue;
    delete_features(store.db(), name, std::vector(dropped.begin(), dropped.end()));
    note("the feature set '{}' lost {} that no other document has", name,
         counted(dropped.size(), "term"));
  }
}

/// A cell may hold either a stemmed term or raw text, so both are checked.
bool mentions_any(std::string_view cell, const Words& words, AnalyzerPool& pool) {
  const auto is_among = [&](std::string_view word) { return words.contains(word); };
  if (is_among(cell) || std::ranges::any_of(split(cell, " "), is_among)) return true;
  const Text text{"", cell};
  Ragged<StemId> stems;
  pool.analyse({&text, 1}, stems);
  return std::ranges::any_of(stems.items,
                             [&](StemId stem) { return is_among(pool.stems()[stem]); });
}

void drop_results(Store& store, const Analysis& analysis, const Words& lost) {
  if (lost.empty()) return;
  AnalyzerPool pool(analysis);
  const auto holds_words = [&](std::string_view cell) { return mentions_any(cell, lost, pool); };
  for (const std::string& name : delete_results_if(store.db(), holds_words))
    note(
        "the results of the experiment '{}' held their words, and are gone; fstore run makes them "
        "anew",
        name);
}

bool may_hold(Connection& db, std::int64_t model_id, const Dataset& deleted, const Words& lost) {
  try {
    const std::shared_ptr<Model> model = load_model(db, model_id);
    const auto is_deleted = [&](std::int64_t id) {
      return std::ranges::binary_search(deleted.ids, id);
    };
    if (std::ranges::any_of(model->training_ids().all(), is_deleted) ||
        std::ranges::any_of(model->unlabelled_ids(), is_deleted)) {
      return true;
    }
    // The model may have been trained on the same texts under other ids.
    for (const Vocabulary::Source& source : model->vocabulary().sources()) {
      for (const std::string& stem : lost) {
        if (source.stems.find(stem) != not_found) return true;
      }
    }
    return false;
  } catch (const Error&) {
    return true;  // assume the worst of a damaged model, but do not block the removal
  }
}

void name_models(Store& store, const Dataset& deleted, const Words& lost) {
  for (const auto& [id, name] : models_with_weights(store.db())) {
    if (!may_hold(store.db(), id, deleted, lost)) continue;
    note(
        "the model '{}' learnt from what was removed, and may hold its terms until it is trained "
        "again or removed",
        name);
  }
}

}  // namespace

void forget_documents(Store& store, Dataset& documents) {
  Connection& db = store.db();
  const std::vector<StoredAnalysis> analyses = all_analyses(db);
  // Cache the documents' stems before their rows are deleted.
  for (const StoredAnalysis& stored : analyses) documents.corpus(stored.analysis);

  remove_documents(db, documents.ids);
  refresh(db);

  Words all_lost;
  for (const StoredAnalysis& stored : analyses) {
    Words lost = lost_stems(db, stored, documents);
    drop_feature_terms(store, stored, documents, lost);
    drop_results(store, stored.analysis, lost);
    all_lost.merge(lost);
  }
  name_models(store, documents, all_lost);
}

}  // namespace fstore
