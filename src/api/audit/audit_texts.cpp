// Audits of the texts: near-duplicates, and terms that leak a label.

#include <algorithm>

#include "api/audit/auditor.h"
#include "api/catalog.h"
#include "api/refit_options.h"
#include "audit/doubts.h"
#include "audit/giveaways.h"
#include "store/models.h"
#include "store/slices.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

Analysis usual_analysis(Store& store) { return store.session().analysis("default").analysis; }

bool holds(const Dataset& documents, std::int64_t id) {
  return std::ranges::binary_search(documents.ids, id);
}

std::string labels_of(const Labels& labels, std::uint32_t row) {
  return join(labels.names(row), "|");
}

}  // namespace

const std::vector<Copy>& copies_among(Auditor& auditor, Dataset& documents,
                                      const std::vector<std::int64_t>& for_test) {
  const std::shared_ptr<Dataset> training = auditor.store.session().training();
  std::vector<Side> sides(documents.rows(), Side::unlabelled);
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    if (holds(*training, documents.ids[row])) {
      sides[row] = Side::training;
    } else if (std::ranges::binary_search(for_test, documents.ids[row])) {
      sides[row] = Side::held_out;
    } else if (!documents.labels.of_row[row].empty()) {
      sides[row] = Side::elsewhere;
    }
  }
  if (sides != auditor.sides) {
    auditor.copies = find_copies(documents.corpus(usual_analysis(auditor.store)), documents.labels,
                                 sides, auditor.options.similarity);
    auditor.sides = std::move(sides);
  }
  return auditor.copies;
}

const Model& model_for(Auditor& auditor) {
  if (auditor.model) return *auditor.model;
  Store& store = auditor.store;
  const std::string name = model_named(store.db(), auditor.options.model.value_or("default"));
  const std::shared_ptr<Dataset> training = store.session().training();
  const Slice slice = store.session().slice();
  const bool has_same_target = slice_of(store.db(), model_kind, name).has_same_target(slice);
  const std::optional<Run> stored =
      has_same_target ? find_run(store.db(), model_kind.noun, name) : std::nullopt;
  const ModelRun run =
      stored ? options_to_refit(store.db(), name) : ModelRun{{.seed = auditor.options.seed}};
  const Catalog catalog = stored_catalog(store);
  auditor.assign = run.recipe.assign;
  auditor.model = stored && run.slice == slice && !run.all && !run.figures_only &&
                          !is_stale(store.db(), model_kind, name)
                      ? store.session().model(name)
                      : train_model(completed(run.recipe, *training, catalog), training, catalog,
                                    Probabilities::unused)
                            .model;
  return *auditor.model;
}

namespace {

/// `leaked` holds the ascending ids of the documents that have a copy in training.
void score_without(Auditor& auditor, const std::vector<std::int64_t>& leaked, Audit& audit) {
  Store& store = auditor.store;
  const std::shared_ptr<Dataset> test = store.session().split("test");
  const auto is_leaked = [&](std::int64_t id) { return std::ranges::binary_search(leaked, id); };
  const bool can_train = store.session().training()->labels.categories.size() > 1;
  if (!can_train || test->labels.categories.empty() || std::ranges::none_of(test->ids, is_leaked))
    return;
  const Model& model = model_for(auditor);
  const Evaluation whole = evaluate_split(store, model, auditor.assign, "test");
  Indices rest = all_rows(whole.ids.size());
  std::erase_if(rest, [&](std::uint32_t row) { return is_leaked(whole.ids[row]); });
  audit.micro_f1 = whole.metrics.micro_f1;
  if (rest.empty()) {
    audit.summary += "; every test document is one of them";
    return;
  }
  const double without =
      evaluate(whole.scores.select(rest), whole.assigned.select(rest), whole.truth.select(rest))
          .micro_f1;
  audit.micro_f1_without_copies = without;
  audit.summary += fmt::format("; test micro-F1 is {:.4f}, and {:.4f} without the test copies",
                               whole.metrics.micro_f1, without);
}

Passage first_passage(Connection& db, Dataset& training, Analyzer& analyzer, const Corpus& corpus,
                      const TermRef& term) {
  const std::uint32_t row = term.documents()[0];
  const TextBatch document = read_document(db, training.ids[row]);
  for (const Field field : each_field(Fields::both)) {
    const Indices positions = corpus.positions(row, field, term.stems());
    const std::vector<Token> tokens = analyzer.locate(document.texts()[0][field]);
    if (!positions.empty() && tokens.size() == corpus.stems(row, field).size())
      return {field, span_of(std::span(tokens).subspan(positions[0], term.stems().size()))};
  }
  damaged_document(training.ids[row]);
}

}  // namespace

Audit audit_copies(Auditor& auditor) {
  const std::shared_ptr<Dataset> all = auditor.store.session().all_documents();
  Audit audit;
  std::vector<std::int64_t> leaked;
  std::size_t conflicts = 0;
  const std::shared_ptr<Dataset> test = auditor.store.session().split("test");
  for (const Copy& copy : copies_among(auditor, *all, test->ids)) {
    std::string finding = copy.similarity == 1 ? "copy" : "near-copy";
    if (copy.straddles) {
      finding += " of a training text";
      leaked.push_back(all->ids[copy.row]);
    }
    if (copy.labels_differ) {
      const std::string others = labels_of(all->labels, copy.original);
      finding += others.empty() ? ", there with no label" : ", there labelled " + others;
      ++conflicts;
    }
    if (copy.group_size > 2) finding += fmt::format(", one of {} alike", copy.group_size);
    audit.findings.push_back({copy.similarity,
                              all->ids[copy.row],
                              std::move(finding),
                              labels_of(all->labels, copy.row),
                              {},
                              all->ids[copy.original]});
  }
  audit.found = audit.findings.size();
  audit.summary = counted(audit.found, "document repeats", "documents repeat") + " another";
  if (audit.found == 0) return audit;
  audit.summary +=
      fmt::format(": {} across training and test, {} with other labels", leaked.size(), conflicts);
  std::ranges::sort(leaked);
  score_without(auditor, leaked, audit);
  return audit;
}

Audit audit_giveaways(Auditor& auditor) {
  Store& store = auditor.store;
  const std::shared_ptr<Dataset> training = store.session().training();
  const Analysis analysis = usual_analysis(store);
  const std::vector<Giveaway> found = find_giveaways(*training, analysis);
  Audit audit{found.size(), counted(found.size(), "term marks", "terms mark") +
                                " much of one category and hardly anything else"};
  Analyzer analyzer(analysis);
  for (const auto& [term, category, counts, score] :
       std::span(found).first(std::min(auditor.wanted, found.size()))) {
    AuditFinding& finding = audit.findings.emplace_back(
        AuditFinding{score, training->ids[term.documents()[0]],
                     fmt::format("in {} of the label's {} documents, and in {}", counts.a,
                                 counts.a + counts.c, counted(counts.b, "other")),
                     training->labels.categories[category]});
    finding.passages = {
        first_passage(store.db(), *training, analyzer, training->corpus(analysis), term)};
  }
  return audit;
}

}  // namespace fstore
