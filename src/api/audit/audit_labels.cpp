// Finds likely label errors from out-of-fold scores.

#include <algorithm>

#include "api/audit/auditor.h"
#include "api/catalog.h"
#include "audit/suspects.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

/// Fits a recipe so that each audited row is scored by a model that never saw it.
using Fitter = std::function<void(const Recipe& recipe, const std::function<void(FoldFit)>&)>;

struct OutOfFold {
  std::vector<Suspect> suspects;
  std::vector<FoldFit> fits;  // the first learner's fits, used to explain the suspects
};

/// Two learners for single-label data: they err on different documents and give log probabilities.
std::vector<LearnerOptions> learners_for(const Labels& training) {
  if (training.single()) return {LogisticOptions(), BayesOptions()};
  return {SvmOptions()};
}

OutOfFold find_suspects(Store& store, const Labels& audited, std::uint32_t seed,
                        const Fitter& fitter) {
  const std::shared_ptr<Dataset> training = store.session().training();
  OutOfFold result;
  std::vector<Scores> opinions;
  for (const LearnerOptions& learner : learners_for(training->labels)) {
    const Recipe recipe{.learner = learner, .assign = Assign::natural, .seed = seed++};
    Scores& scores = opinions.emplace_back(audited.rows(), audited.categories.size(), no_opinion);
    fitter(completed(recipe, *training, stored_catalog(store)), [&](FoldFit fit) {
      fit.copy_scores_to(scores);
      fit.scores = {};
      if (opinions.size() == 1) result.fits.push_back(std::move(fit));
    });
  }
  result.suspects = training->labels.single()
                        ? single_label_suspects(opinions, audited)
                        : multi_label_suspects(std::move(opinions[0]), audited);
  return result;
}

/// Adds the passages that support the suggested label or, if there is none, oppose the given label.
void add_passages(Connection& db, const FoldFit& fit, std::span<const Suspect> suspects,
                  std::span<AuditFinding> findings) {
  Vectorizer vectorizer(fit.model->vocabulary());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Suspect& suspect = suspects[i];
    if (!std::ranges::binary_search(fit.rows, suspect.row)) continue;
    const auto known =
        std::ranges::find(fit.positions, suspect.suggested ? suspect.suggested : suspect.given);
    if (known == fit.positions.end()) continue;
    const TextBatch document = read_document(db, findings[i].document_id);
    findings[i].passages = discriminative_passages(
        Explanation(*fit.model, vectorizer, document.texts()[0]), known - fit.positions.begin(),
        suspect.suggested ? Pull::towards : Pull::away, 3);
  }
}

Audit describe(Connection& db, const OutOfFold& found, std::span<const std::int64_t> ids,
               const Labels& labels, std::size_t wanted) {
  const std::span suspects(found.suspects);
  const auto likely =
      std::ranges::count_if(suspects, [](const Suspect& suspect) { return suspect.score >= 0.5; });
  Audit audit{
      suspects.size(),
      fmt::format("of {}, {} in doubt and {} probably mislabelled", counted(ids.size(), "document"),
                  counted(suspects.size(), "is", "are"), counted(likely, "is", "are"))};
  const auto name = [&](std::optional<std::uint32_t> category) {
    return category ? std::optional(labels.categories[*category]) : std::nullopt;
  };
  for (const Suspect& suspect : suspects.first(std::min(wanted, suspects.size()))) {
    audit.findings.push_back({suspect.score, ids[suspect.row], suspect.given ? "wrong" : "missing",
                              name(suspect.given), name(suspect.suggested)});
  }
  for (const FoldFit& fit : found.fits) add_passages(db, fit, suspects, audit.findings);
  return audit;
}

}  // namespace

Audit audit_training_labels(Auditor& auditor) {
  Session& session = auditor.store.session();
  const std::shared_ptr<Dataset> training = session.training();
  if (training->labels.categories.empty()) return {.summary = "no training document has a label"};
  Indices distrusted;
  const Fitter by_folds = [&](const Recipe& recipe, const auto& visit) {
    fit_folds(recipe, training, fold_catalog(auditor.store), auditor.options.folds, distrusted,
              visit);
  };
  const std::uint32_t seed = auditor.options.seed;
  OutOfFold found = find_suspects(auditor.store, training->labels, seed, by_folds);
  if (training->labels.single()) {
    // Wrong labels distort the scores of similar documents, so refit without the suspect rows.
    distrusted = distrusted_rows(std::exchange(found, {}).suspects, training->labels);
    found = find_suspects(auditor.store, training->labels, seed + 2, by_folds);
  }
  return describe(auditor.store.db(), found, training->ids, training->labels, auditor.wanted);
}

Audit audit_test_labels(Auditor& auditor) {
  Session& session = auditor.store.session();
  const std::shared_ptr<Dataset> test = session.split("test");
  if (test->labels.categories.empty()) return {.summary = "no test document has a label"};
  const Labels labels = test->labels.restricted_to(session.training()->labels.categories);
  const OutOfFold found = find_suspects(
      auditor.store, labels, auditor.options.seed, [&](const Recipe& recipe, const auto& visit) {
        const std::shared_ptr<Model> model =
            train_model(recipe, session.training(), stored_catalog(auditor.store),
                        Probabilities::unused)
                .model;
        visit(FoldFit{all_rows(test->rows()), model, all_rows(labels.categories.size()),
                      model->score(*test)});
      });
  return describe(auditor.store.db(), found, test->ids, labels, auditor.wanted);
}

}  // namespace fstore
