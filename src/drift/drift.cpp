#include "drift/drift.h"

#include <algorithm>
#include <map>

#include "drift/phrases.h"
#include "evaluate/significance.h"

namespace fstore {

namespace {

using Judged = std::vector<Judgement>;

std::vector<double> fits_of(const Judged& texts) {
  std::vector<double> fits;
  fits.reserve(texts.size());
  for (const Judgement& text : texts) fits.push_back(text.fit);
  return fits;
}

template <class Figure>
double mean_of(const Judged& texts, Figure Judgement::*figure) {
  double sum = 0;
  for (const Judgement& text : texts) sum += text.*figure;
  return ratio(sum, texts.size());
}

std::vector<double> label_counts(const Judged& texts, std::size_t categories) {
  std::vector<double> counts(categories);
  for (const Judgement& text : texts) {
    for (const std::uint32_t label : text.labels) ++counts[label];
  }
  return counts;
}

/// If a share s of the batch fitted worse than every reference text, and the rest as usual, the
/// rank-biserial correlation would be s. Other writers lower the fit a little without costing much
/// accuracy, so this sign must be beyond twice the tolerance.
DriftSign test_fit(const Judgements& judged, double tolerance) {
  if (judged.fresh.empty()) return {};
  const RankTest test = rank_sum_test(fits_of(judged.reference), fits_of(judged.fresh));
  return {std::max(test.correlation, 0.0), test.p(), test.p(2 * tolerance) < DriftSign::level};
}

void compare_shares(const Judgements& judged, double tolerance, Drift& drift) {
  const std::size_t count = judged.categories.size();
  const std::vector<double> usual = label_counts(judged.usual, count);
  const std::vector<double> given = label_counts(judged.batch, count);
  const std::vector<double> before = label_counts(judged.reference, count);
  const std::vector<double> after = label_counts(judged.fresh, count);
  const double old_texts = judged.reference.size();
  const double new_texts = judged.fresh.size();
  double gained = 0;
  double lost = 0;
  for (std::size_t c = 0; c < count; ++c) {
    const double tail = std::min(fisher_exact(after[c], new_texts, before[c], old_texts),
                                 fisher_exact(before[c], old_texts, after[c], new_texts));
    const double p = std::min(1.0, 2 * tail * count);
    drift.shares.push_back(
        {judged.categories[c], usual[c] / judged.usual.size(), given[c] / judged.batch.size(), p});
    drift.moved.p = std::min(drift.moved.p, p);
    if (!drift.shares.back().moved()) continue;
    const double change = after[c] / new_texts - before[c] / old_texts;
    (change > 0 ? gained : lost) += std::abs(change);
  }
  drift.moved.share = std::min(std::max(gained, lost), 1.0);
  drift.moved.alarming = drift.moved.share > tolerance;
}

/// Phrases are whole words in their order, whatever the model reads.
Analysis by_words(Analysis analysis) {
  analysis.sorted = false;
  if (analysis.tokens == Tokens::chars) analysis.tokens = Tokens::words;
  return analysis.with_local_fingerprint();
}

void group_texts(const Judgements& judged, const TextOfRow& baseline_text,
                 const DocumentsWithTexts& batch, const Analysis& analysis, Drift& drift) {
  std::vector<double> fits = fits_of(judged.reference);
  std::ranges::sort(fits);
  Ragged<char> fields;
  std::vector<bool> fits_poorly;
  const auto add = [&](const Judgement& judgement, Text text) {
    fields.add_row(text.title);
    fields.add_row(text.text);
    fits_poorly.push_back(judgement.fit <= fits[fits.size() / 2]);
  };
  for (const Judgement& text : judged.fresh) add(text, batch.text(text.row));
  for (const Judgement& text : judged.reference) add(text, baseline_text(text.row));
  std::vector<Text> texts(fits_poorly.size());
  for (std::size_t i = 0; i < texts.size(); ++i)
    texts[i] = {view_of(fields[2 * i]), view_of(fields[2 * i + 1])};
  const auto pooled =
      dataset_of(texts, Labels::of(std::vector<std::vector<std::string>>(texts.size())));
  const std::vector<TextGroup> groups =
      find_groups(pooled->corpus(analysis), judged.fresh.size(), fits_poorly);
  const auto phrases = phrases_of(groups, texts, analysis);

  const std::vector<TextHashes>& hashes = batch.documents->own_hashes;
  std::map<std::uint64_t, Indices> copies;
  for (std::uint32_t row = 0; row < hashes.size(); ++row)
    copies[hashes[row].normalised].push_back(row);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Indices rows;
    for (const std::uint32_t member : groups[i].rows) rows.push_back(judged.fresh[member].row);
    for (std::size_t member = 0; member < groups[i].rows.size(); ++member) {
      const Indices& same = copies[hashes[rows[member]].normalised];
      rows.insert(rows.end(), same.begin() + 1, same.end());
    }
    std::vector<std::size_t> votes(judged.categories.size());
    for (const std::uint32_t row : rows) ++votes[judged.batch[row].best];
    const std::size_t nearest = std::ranges::max_element(votes) - votes.begin();
    drift.groups.push_back({phrases[i], std::move(rows), judged.categories[nearest], groups[i].p});
    drift.new_topics.share += ratio(groups[i].rows.size(), judged.fresh.size());
    drift.new_topics.p = std::min(drift.new_topics.p, groups[i].p);
  }
  std::ranges::stable_sort(drift.groups, std::greater(),
                           [](const DriftGroup& group) { return group.rows.size(); });
}

/// The mean probability of being right is scaled by how true it proved on the reference. That
/// matters for multi-label data, where it takes the labels to be independent.
void expect_accuracy(const Judgements& judged, Drift& drift) {
  constexpr double trust = 5;  // in the probabilities, as a number of right answers
  const double texts = judged.reference.size();
  const double right = mean_of(judged.reference, &Judgement::right);
  const double claimed = mean_of(judged.reference, &Judgement::chance);
  const auto ratio_of = [&](double found, double said) {
    return (texts * found + trust) / (texts * said + trust);
  };
  // Only a chance that proved too high is scaled, of being right or wrong, so none can pass 1.
  const auto corrected = [&](double chance) {
    return right < claimed ? ratio_of(right, claimed) * chance
                           : 1 - ratio_of(1 - right, 1 - claimed) * (1 - chance);
  };
  double in_groups = 0;
  for (const DriftGroup& group : drift.groups) {
    for (const std::uint32_t row : group.rows) in_groups += corrected(judged.batch[row].chance);
  }
  drift.usual_accuracy = mean_of(judged.usual, &Judgement::right);
  drift.accuracy_if_groups_fit = corrected(mean_of(judged.batch, &Judgement::chance));
  drift.expected_accuracy = std::max(drift.accuracy_if_groups_fit - in_groups / drift.texts, 0.0);
}

}  // namespace

std::string Drift::summary() const {
  if (new_texts == 0) return "No drift: every text is a copy of a training text.";
  std::vector<std::string> reasons;
  const auto add = [&](const DriftSign& sign, const std::string& what) {
    if (found() ? sign.alarming : sign.beyond_chance())
      reasons.push_back(fmt::format("{:.0f}% of the new texts {}", 100 * sign.share, what));
  };
  add(new_topics, fmt::format("are in {} no category",
                              counted(groups.size(), "group that fits", "groups that fit")));
  add(unfamiliar, "fit the categories worse than usual");
  add(moved, "moved between categories");
  if (found()) return fmt::format("Drift: {}.", join(reasons, "; "));
  if (reasons.empty())
    return "No drift: the batch differs from the training data no more than chance explains.";
  return fmt::format("No drift, but a difference within the tolerance: {}.", join(reasons, "; "));
}

Drift measure_drift(const Model& model, const Recipe& recipe, const Catalog& catalog,
                    const Baseline& baseline, const TextOfRow& baseline_text,
                    const DocumentsWithTexts& batch, double tolerance) {
  if (batch.documents->rows() == 0) fail("there is no text to check");
  const Judgements judged = judge(model, recipe, catalog, baseline, batch.documents);
  Drift drift{judged.batch.size(), judged.fresh.size(), judged.reference.size()};
  drift.unfamiliar = test_fit(judged, tolerance);
  compare_shares(judged, tolerance, drift);
  group_texts(judged, baseline_text, batch, by_words(catalog.analysis(recipe.analysis)), drift);
  drift.new_topics.alarming =
      drift.new_topics.beyond_chance() && drift.new_topics.share > tolerance;
  expect_accuracy(judged, drift);
  return drift;
}

}  // namespace fstore
