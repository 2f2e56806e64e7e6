// The audit of the labels: which models are asked, and how their answers become findings.

#include <algorithm>

#include "audit/suspects.h"
#include "base/strings.h"
#include "jobs/audit.h"
#include "jobs/evaluation.h"
#include "jobs/recipe.h"
#include "learn/learners.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

/// Fits a recipe so that each audited row is scored by a model that never saw it.
using Fitter = std::function<void(const Options& recipe, const std::function<void(FoldFit)>&)>;

struct Hearing {
  std::vector<Suspect> suspects;
  std::vector<FoldFit> fits;  // of the first learner, to explain them
};

/// On single-label data these two err on different documents, and both give log probabilities.
std::vector<std::string> learners_for(const Labels& training) {
  if (training.single()) return {"logistic", "bayes"};
  return {"svm"};
}

Hearing hear(Session& session, const Labels& audited, std::uint32_t seed, const Fitter& fitter) {
  const std::shared_ptr<Dataset> training = session.training();
  Hearing hearing;
  std::vector<Scores> opinions;
  for (const std::string& learner : learners_for(training->labels)) {
    Options recipe;
    recipe.set(option::learner, learner).set(option::assign, "natural");
    recipe.set(option::seed, std::to_string(seed++));
    Scores& scores = opinions.emplace_back(audited.rows(), audited.categories.size(), no_opinion);
    fitter(complete_recipe(session, recipe), [&](FoldFit fit) {
      fit.copy_scores_to(scores);
      fit.scores = {};
      if (opinions.size() == 1) hearing.fits.push_back(std::move(fit));
    });
  }
  hearing.suspects = training->labels.single()
                         ? single_label_suspects(opinions, audited)
                         : multi_label_suspects(std::move(opinions[0]), audited);
  return hearing;
}

/// What speaks for the suggested label or, with none, against the given one.
void add_passages(Database db, const FoldFit& fit, std::span<const Suspect> suspects,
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

Audit describe(Database db, const Hearing& hearing, std::span<const std::int64_t> ids,
               const Labels& labels, std::size_t wanted) {
  const std::span suspects(hearing.suspects);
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
  for (const FoldFit& fit : hearing.fits) add_passages(db, fit, suspects, audit.findings);
  return audit;
}

}  // namespace

Audit audit_training_labels(Auditor& auditor) {
  Session& session = auditor.job.session();
  const std::shared_ptr<Dataset> training = session.training();
  if (training->labels.categories.empty()) return {.summary = "no training document has a label"};
  Indices distrusted;
  const Fitter by_folds = [&](const Options& recipe, const auto& visit) {
    fit_folds(session, recipe, auditor.folds, distrusted, visit);
  };
  const std::uint32_t seed = auditor.seed;
  Hearing hearing = hear(session, training->labels, seed, by_folds);
  if (training->labels.single()) {
    // Wrong labels mislead the models about their neighbours, so ask again without them.
    distrusted = distrusted_rows(std::exchange(hearing, {}).suspects, training->labels);
    hearing = hear(session, training->labels, seed + 2, by_folds);
  }
  return describe(session.db(), hearing, training->ids, training->labels, auditor.wanted);
}

Audit audit_test_labels(Auditor& auditor) {
  Session& session = auditor.job.session();
  const std::shared_ptr<Dataset> test = session.split("test");
  if (test->labels.categories.empty()) return {.summary = "no test document has a label"};
  const Labels labels = test->labels.restricted_to(session.training()->labels.categories);
  const Hearing hearing =
      hear(session, labels, auditor.seed, [&](const Options& recipe, const auto& visit) {
        const std::shared_ptr<Model> model = fit_recipe(session, recipe);
        visit(FoldFit{all_rows(test->rows()), model, all_rows(labels.categories.size()),
                      model->score(*test)});
      });
  return describe(session.db(), hearing, test->ids, labels, auditor.wanted);
}

}  // namespace fstore
