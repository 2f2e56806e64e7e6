#include "drift/judgements.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/hash.h"
#include "base/monitor.h"
#include "evaluate/folds.h"
#include "evaluate/ranking.h"

namespace fstore {

namespace {

constexpr std::size_t reference_folds = 5;
constexpr std::size_t enough_reference = 10'000;  // texts; no more folds are fitted beyond this

/// The rows of each distinct text, in a random order that depends on the texts alone.
std::vector<Indices> distinct_texts(const Dataset& documents) {
  std::map<std::uint64_t, Indices> by_hash;
  for (std::uint32_t row = 0; row < documents.rows(); ++row)
    by_hash[mix(documents.own_hashes[row].normalised)].push_back(row);
  std::vector<Indices> texts;
  texts.reserve(by_hash.size());
  for (auto& text : by_hash) texts.push_back(std::move(text.second));
  return texts;
}

double chance_of(const Decision& decision, const Scores& scores, std::size_t row,
                 const Indices& labels) {
  std::vector<double> chances(scores.columns());
  decision.probabilities(scores, row, chances);
  if (decision.single_label()) return labels.empty() ? 0 : chances[labels[0]];
  for (const std::uint32_t label : labels) chances[label] = 1 - chances[label];
  double all_right = 1;
  for (const double of_mistake : chances) all_right *= 1 - of_mistake;
  return all_right;
}

/// `names` has a name for each of the model's categories. Merged categories share one.
void judge_rows(const Model& model, const std::vector<std::string>& names,
                const std::shared_ptr<Dataset>& documents, Indices rows,
                const std::vector<std::string>& categories, std::vector<Judgement>& judged) {
  constexpr std::size_t step = 8192;  // bounds the table of scores
  Indices positions;
  positions.reserve(names.size());
  for (const std::string& name : names) positions.push_back(find_category(categories, name));
  std::ranges::sort(rows);
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const auto some = std::span(rows).subspan(first, std::min(step, rows.size() - first));
    const std::shared_ptr<Dataset> part = subset(documents, {some.begin(), some.end()});
    const Labels truth = part->labels.restricted_to(categories);
    const Scores scores = model.score(*part);
    for (std::size_t i = 0; i < some.size(); ++i) {
      Indices labels = model.decision().assigned(scores[i]);
      const double chance = chance_of(model.decision(), scores, i, labels);
      for (std::uint32_t& label : labels) label = positions[label];
      std::ranges::sort(labels);
      labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
      const std::uint32_t best = best_positions(scores[i], 1)[0];
      const double mean = std::accumulate(scores[i].begin(), scores[i].end(), 0.0) /
                          std::max<std::size_t>(scores.columns(), 2);
      const double fit = (scores[i][best] - mean) * std::sqrt(std::sqrt(scores.familiarity(i)));
      const bool right = std::ranges::equal(labels, truth.of_row[i]);
      judged.push_back({some[i], std::move(labels), positions[best], fit, chance, right});
    }
  }
}

struct HeldOutTexts {
  std::shared_ptr<Model> model;
  Indices single;    // the rows whose text occurs once
  Indices repeated;  // the other rows
  Indices firsts;    // the first row of each repeated text
};

/// Leaves out a fold without which too little remains, such as one category.
std::vector<HeldOutTexts> fit_reference_folds(const Recipe& recipe, const Catalog& catalog,
                                              const Baseline& baseline) {
  const std::shared_ptr<Dataset>& training = baseline.documents;
  const auto is_among = [&](const std::vector<std::int64_t>& ids, std::uint32_t row) {
    return std::ranges::binary_search(ids, training->ids[row]);
  };
  std::vector<Indices> texts = distinct_texts(*training);
  std::erase_if(texts, [&](const Indices& rows) { return is_among(baseline.atypical, rows[0]); });
  const std::size_t wanted = std::clamp<std::size_t>(
      enough_reference * reference_folds / std::max<std::size_t>(texts.size(), 1), 1,
      reference_folds);
  Progress progress("fitting without each fold", wanted);
  std::vector<HeldOutTexts> folds;
  for (std::size_t number = 0; number < reference_folds && folds.size() < wanted; ++number) {
    HeldOutTexts fold;
    for (std::size_t text = number; text < texts.size(); text += reference_folds) {
      const Indices& rows = texts[text];
      (rows.size() == 1 ? fold.single : fold.firsts).push_back(rows[0]);
      if (rows.size() > 1) fold.repeated.insert(fold.repeated.end(), rows.begin(), rows.end());
    }
    Indices held_out = fold.single;
    held_out.insert(held_out.end(), fold.repeated.begin(), fold.repeated.end());
    std::ranges::sort(held_out);
    Indices others = other_rows(training->rows(), held_out);
    std::erase_if(others, [&](std::uint32_t row) { return is_among(baseline.unlearnt, row); });
    const std::shared_ptr<Dataset> kept = subset(training, others);
    if (held_out.empty() || !has_two_classes(kept->labels)) continue;
    fold.model = train_model(recipe, kept, catalog).model;
    folds.push_back(std::move(fold));
    progress.advance();
  }
  if (folds.empty())
    fail("the store has too few of the model's training documents to compare a batch with");
  return folds;
}

}  // namespace

Judgements judge(const Model& model, const Recipe& recipe, const Catalog& catalog,
                 const Baseline& baseline, const std::shared_ptr<Dataset>& batch) {
  const std::shared_ptr<Dataset>& training = baseline.documents;
  const std::vector<std::string> present = baseline.renamed.value_or(model.categories());
  std::set<std::string> names(present.begin(), present.end());
  names.insert(training->labels.categories.begin(), training->labels.categories.end());
  Judgements all{{names.begin(), names.end()}};
  judge_rows(model, present, batch, all_rows(batch->rows()), all.categories, all.batch);

  const std::vector<HeldOutTexts> folds = fit_reference_folds(recipe, catalog, baseline);
  std::set<std::uint64_t> known;
  for (const TextHashes& text : training->own_hashes) known.insert(text.normalised);
  std::vector<Indices> dealt(folds.size());
  std::size_t count = 0;
  for (const Indices& rows : distinct_texts(*batch)) {
    if (!known.contains(batch->own_hashes[rows[0]].normalised))
      dealt[count++ % folds.size()].push_back(rows[0]);
  }

  std::vector<Judgement> of_repeated;
  for (std::size_t i = 0; i < folds.size(); ++i) {
    const Model& without = *folds[i].model;
    const std::vector<std::string>& own = without.categories();
    judge_rows(without, own, training, folds[i].single, all.categories, all.reference);
    judge_rows(without, own, training, folds[i].firsts, all.categories, of_repeated);
    judge_rows(without, own, batch, dealt[i], all.categories, all.fresh);
    judge_rows(model, present, training, folds[i].repeated, all.categories, all.usual);
  }
  all.usual.insert(all.usual.end(), all.reference.begin(), all.reference.end());
  // Texts not yet seen resemble those seen once (Good, 1953), unless nearly all come in copies.
  if (of_repeated.size() > 4 * all.reference.size())
    all.reference.insert(all.reference.end(), of_repeated.begin(), of_repeated.end());
  return all;
}

}  // namespace fstore
