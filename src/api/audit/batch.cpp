#include "api/audit/batch.h"

#include <algorithm>

#include "api/label/listed_categories.h"
#include "audit/doubts.h"
#include "base/hash.h"
#include "store/picks.h"

namespace fstore {

namespace {

constexpr std::string_view random_finding = "random";

std::uint32_t row_of_id(const Dataset& documents, std::int64_t id) {
  return std::ranges::lower_bound(documents.ids, id) - documents.ids.begin();
}

/// Marks the rows that nearly repeat a labelled text, a test text, or an earlier text of the pool.
std::vector<bool> near_copies(Auditor& auditor, Dataset& all) {
  std::vector<bool> repeats(all.rows());
  for (const Copy& copy : copies_among(auditor, all, documents_for_test(auditor.store.db())))
    repeats[copy.row] = true;
  return repeats;
}

}  // namespace

Pool::Pool(Auditor& auditor) : store_(auditor.store), random_share_(auditor.options.random_share) {
  std::vector<UnlabelledDocument> documents = labelling_pool(store_.db());
  if (documents.empty()) return;
  // The order of two documents does not depend on the others, so the rounds continue one sample.
  std::ranges::sort(documents, {},
                    [salt = mix(auditor.options.seed + 1)](const UnlabelledDocument& document) {
                      return mix(document.hashes.normalised ^ salt);
                    });
  const std::shared_ptr<Dataset> all = store_.session().stored_documents();
  const std::shared_ptr<Dataset> slice = store_.session().all_documents();
  const Corpus& corpus = all->corpus(store_.session().analysis("default").analysis);
  const std::vector<bool> repeats = near_copies(auditor, *all);
  for (const UnlabelledDocument& document : documents) {
    if (!std::ranges::binary_search(slice->ids, document.id)) continue;
    const std::uint32_t row = row_of_id(*all, document.id);
    if (corpus.stems(row, Field::title).empty() && corpus.stems(row, Field::text).empty()) continue;
    // A near-copy would teach the model little, but a fair sample must not avoid it.
    if (document.for_test) {
      for_test_.push_back(document.id);
    } else if (!repeats[row]) {
      for_training_.push_back(document.id);
    }
  }
}

std::vector<Pick> Pool::by_doubt(const Model* model, const std::set<std::int64_t>& passed,
                                 std::size_t most_scored) const {
  std::vector<std::int64_t> ids = for_training_;
  std::erase_if(ids, [&](std::int64_t id) { return passed.contains(id); });
  ids.resize(std::min(ids.size(), most_scored));
  std::vector<Pick> picks;
  picks.reserve(ids.size());
  if (model == nullptr) {
    for (const std::int64_t id : ids) picks.push_back({id, false, 1});
    return picks;
  }

  constexpr std::size_t at_once = 20'000;
  std::vector<Doubt> doubts;
  std::set<std::int64_t> unknown;
  std::ranges::sort(ids);
  for (std::size_t begin = 0; begin < ids.size(); begin += at_once) {
    const std::shared_ptr<Dataset> some = store_.session().documents(
        std::span(ids).subspan(begin, std::min(at_once, ids.size() - begin)));
    const Scores scores = model->score(*some);
    for (std::size_t row = 0; row < some->rows(); ++row) {
      doubts.push_back(doubt_of(some->ids[row], model->decision(), scores, row));
      if (says_nothing(scores[row])) unknown.insert(some->ids[row]);
    }
  }
  // Equal doubts must not be taken in the order of a file that is sorted by subject or date.
  std::ranges::sort(doubts, {}, [](const Doubt& doubt) { return mix(doubt.document_id); });
  rank_doubts(doubts);
  for (const Doubt& doubt : doubts) {
    picks.push_back({doubt.document_id, false, doubt.score});
    if (!unknown.contains(doubt.document_id))
      picks.back().suggested = model->categories()[doubt.category];
  }
  return picks;
}

std::vector<Pick> Pool::batch(const Model* model, std::size_t count,
                              const std::set<std::int64_t>& passed, std::size_t most_scored) const {
  const std::vector<Pick> doubtful = by_doubt(model, passed, std::max(most_scored, count));
  std::vector<std::int64_t> sample = for_test_;
  std::erase_if(sample, [&](std::int64_t id) { return passed.contains(id); });
  // Counting on from the labels so far gives the smallest batches their share too.
  const std::size_t labelled = count_labelled(store_.db());
  std::vector<Pick> picks;
  auto next_doubtful = doubtful.begin();
  auto next_sampled = sample.begin();
  while (picks.size() < std::min(count, doubtful.size() + sample.size())) {
    if (next_doubtful == doubtful.end() ||
        (next_sampled != sample.end() && is_random_turn(labelled + picks.size(), random_share_))) {
      picks.push_back({*next_sampled++, true});
    } else {
      picks.push_back(*next_doubtful++);
    }
  }
  return picks;
}

bool can_fit_model(Auditor& auditor) {
  const Recipe recipe = recipe_for_labels(auditor.store.db(), auditor.options.model);
  const std::shared_ptr<Dataset> training =
      recipe.categories.added_to(auditor.store.session().training());
  return has_two_classes(training->labels);
}

Option random_share_option(double& share) {
  return number_option(
      "random-share", "P",
      "The share of the documents to label that is chosen at random, for the test split", share, 0,
      1);
}

Audit audit_unlabelled(Auditor& auditor) {
  const Pool pool(auditor);
  if (pool.size() == 0) return {.summary = "there is no unlabelled document to offer"};
  const Model* model = can_fit_model(auditor) ? &model_for(auditor) : nullptr;
  Audit audit{pool.size(), counted(pool.size(), "distinct unlabelled document")};
  if (auditor.options.kind) {
    audit.summary += model != nullptr ? "; those that the model is unsure of will go to train"
                                      : "; there is no model yet, so any may come first for train";
    audit.summary +=
        pool.feeds_test() ? ", and the random ones to test" : ", and none is left for test";
  } else {
    audit.summary += "; to label some, make a batch with --kind next";  // only that records picks
  }
  for (const Pick& pick : pool.batch(model, auditor.wanted)) {
    audit.findings.push_back({pick.doubt,
                              pick.document_id,
                              std::string(pick.at_random ? random_finding : "unsure"),
                              {},
                              pick.suggested});
  }
  return audit;
}

void record_batch(Connection& db, const Audit& audit, std::size_t count) {
  for (const AuditFinding& row :
       std::span(audit.findings).first(std::min(count, audit.findings.size())))
    record_pick(db, row.document_id, row.finding == random_finding);
}

}  // namespace fstore
