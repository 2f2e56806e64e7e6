#include "model/fit_meaning.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/hash.h"
#include "base/monitor.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "learn/centroids.h"
#include "learn/mlp.h"
#include "learn/stacking.h"
#include "model/meaning.h"

namespace fstore {

namespace {

// The constants of this file were chosen by cross-validation on training splits.

enum class Member { self_trained, flexible, smooth };

/// A category takes this many unlabelled texts at most, and none once it has 100 labels.
std::size_t pseudo_label_quota(std::size_t labels) {
  return labels < 100 ? 60 - labels * 6 / 10 : 0;
}

/// 25 passes over a small collection, falling to 3 over a very large one.
std::size_t steps_for(double examples) {
  const double pass = examples / mlp_batch;
  return std::max({100.0, 3 * pass, std::min(25 * pass, 20 * std::sqrt(examples))});
}

Mlp fit_self_trained(const VectorExamples& examples, const Indices& labelled, std::uint64_t seed) {
  constexpr std::size_t trust = 3;  // a given label counts as so many guessed ones
  const std::size_t first = examples.labels.rows();
  const std::vector<std::uint32_t> sizes = examples.labels.select(labelled).sizes();
  const std::vector<Indices> guessed =
      pseudo_labels(vector_sums(examples.vectors, examples.labels, labelled), sizes,
                    MatrixView::of(examples.vectors).slice(first, examples.vectors.rows() - first));
  Indices rows;
  for (const std::uint32_t row : labelled) rows.insert(rows.end(), trust, row);
  Indices guesses(examples.vectors.rows() - first);
  for (std::uint32_t category = 0; category < sizes.size(); ++category) {
    const std::size_t count =
        std::min(guessed[category].size(), pseudo_label_quota(sizes[category]));
    for (const std::uint32_t row : std::span(guessed[category]).first(count)) {
      guesses[row] = category;
      rows.push_back(first + row);
    }
  }
  Labels labels = examples.labels;
  for (const std::uint32_t& category : guesses) labels.of_row.add_row({&category, 1});
  const std::size_t steps = steps_for(static_cast<double>(rows.size()) / trust);
  return fit_mlp(examples.vectors, labels, std::move(rows), {256, steps, 0.5, seed});
}

Mlp fit_member(Member member, const VectorExamples& examples, const Indices& held_out,
               std::uint64_t seed) {
  const Indices rows = examples.labelled_without(held_out);
  seed = mix(seed) + static_cast<int>(member);
  if (member == Member::self_trained) return fit_self_trained(examples, rows, seed);
  const std::size_t steps = steps_for(rows.size());
  if (member == Member::smooth)
    return fit_mlp(examples.vectors, examples.labels, rows, {64, steps, 0.9, seed});
  const std::size_t units = padded(std::clamp(6 * std::sqrt(rows.size()), 128.0, 512.0));
  return fit_mlp(examples.vectors, examples.labels, rows, {units, steps, 0.4, seed});
}

/// The weight to expect of each member, and last of the terms. With few labels this decides.
std::vector<double> expected_weights(const Labels& training, bool with_unlabelled) {
  // Unlabelled texts matter while a typical document has few others in its category.
  double squares = 0;
  for (const double size : training.sizes()) squares += size * size;
  const double self_trained = with_unlabelled ? 3 / (1 + ratio(squares, training.rows()) / 8) : 0;
  // The fewer the categories, the more a smooth boundary suits them.
  const double smoothness = 0.1 + 0.55 / std::sqrt(std::max(training.categories.size() - 1.0, 1.0));
  const double rest = 3.4 - self_trained;
  std::vector<double> weights{rest * (1 - smoothness), rest * smoothness, 0.4};
  if (with_unlabelled) weights.insert(weights.begin(), self_trained);
  return weights;
}

/// Each member's share of the score, and last that of the terms. The shares add up to 1.
std::vector<double> shares_of(const std::vector<Scores>& held_out, const Labels& truth,
                              bool single_label, const std::vector<double>& expected) {
  // A share that is smaller than this is not worth the time that its network takes.
  constexpr double negligible = 0.03;
  std::vector<double> shares = stack(held_out, truth, single_label, expected, 0.6).weights;
  const auto total = [&] { return std::reduce(shares.begin(), shares.end()); };
  if (total() == 0) shares = expected;
  const double least = negligible * total();
  for (double& share : std::span(shares).first(shares.size() - 1))
    share = share < least ? 0 : share;
  const double sum = total();
  for (double& share : shares) share /= sum;
  return shares;
}

void append_rows(Grid<float>& all, std::size_t& next, const Grid<float>& more) {
  if (more.rows() != 0 && more.columns() != all.columns())
    fail("expected vectors of one length, found {} and {} numbers", all.columns(), more.columns());
  std::ranges::copy(more.cells(), all.cells().subspan(next * all.columns()).begin());
  next += more.rows();
}

}  // namespace

VectorExamples::VectorExamples(const Embedder& embedder, const Dataset& training,
                               const NameExamples& names, const Dataset* unlabelled)
    : labels(training.labels) {
  std::vector<Text> texts;
  // A view has vectors of stored documents alone.
  for (std::size_t i = 0; i < names.texts.size() && !embedder.is_view(); ++i) {
    texts.push_back({"", names.texts[i]});
    labels.of_row.add_row({&names.categories[i], 1});
  }
  const Grid<float> pieces[] = {embedder.embed(training), embedder.embed(texts),
                                unlabelled != nullptr && unlabelled->rows() != 0
                                    ? embedder.embed(*unlabelled)
                                    : Grid<float>()};
  if (labels.rows() == 0) fail("there is no labelled text, name or description to learn from");
  vectors = {labels.rows() + pieces[2].rows(), pieces[training.rows() == 0 ? 1 : 0].columns()};
  std::size_t next = 0;
  for (const Grid<float>& piece : pieces) append_rows(vectors, next, piece);
  centre = centre_of(vectors);
  recentre(vectors, centre);
}

Indices VectorExamples::labelled_without(const Indices& held_out) const {
  return other_rows(labels.rows(), held_out);
}

std::shared_ptr<Dataset> unlabelled_sample(
    const Dataset& training, const std::function<std::shared_ptr<Dataset>()>& unlabelled) {
  const std::vector<std::uint32_t> sizes = training.labels.sizes();
  if (!unlabelled || !training.labels.single() || sizes.empty() ||
      pseudo_label_quota(std::ranges::min(sizes)) == 0) {
    return std::make_shared<Dataset>();
  }
  const std::shared_ptr<Dataset> all = unlabelled();
  boost::unordered_flat_set<std::uint64_t> seen{hash_normalised({})};
  for (const TextHashes& text : training.own_hashes) seen.insert(text.normalised);
  Indices rows = all_rows(all->rows());
  std::erase_if(rows,
                [&](auto row) { return !seen.insert(all->own_hashes[row].normalised).second; });
  // The order of the hashes is random, and changes little when documents are added.
  std::ranges::sort(rows, {}, [&](std::uint32_t row) { return all->own_hashes[row].normalised; });
  rows.resize(std::min(rows.size(), std::clamp<std::size_t>(100 * sizes.size(), 2000, 20'000)));
  std::ranges::sort(rows);
  return subset(all, std::move(rows));
}

Parts fit_meaning(const Embedder& embedder, const Dataset& training, const NameExamples& names,
                  const Dataset& unlabelled, std::uint32_t seed, HeldOutFit& fit) {
  const VectorExamples examples(embedder, training, names, &unlabelled);
  const std::size_t categories = training.labels.categories.size();
  std::vector<Member> members{Member::flexible, Member::smooth};
  if (unlabelled.rows() != 0) members.insert(members.begin(), Member::self_trained);

  // Each member is fitted on all the examples, and once more without each fold.
  std::vector<Mlp> networks(members.size());
  std::vector<Scores> held_out(members.size(), Scores(fit.rows.size(), categories));
  const std::size_t fits = fit.folds.size() + 1;
  Progress progress("learning from the vectors", members.size() * fits);
  parallel_for(members.size() * fits, [&](std::size_t task) {
    const std::size_t member = task / fits;
    if (task % fits == 0) {
      networks[member] = fit_member(members[member], examples, {}, seed);
    } else {
      const Indices& rows = fit.folds[task % fits - 1];
      const Mlp mlp = fit_member(members[member], examples, rows, seed);
      fit.place(score_mlp(MatrixView::of(mlp.hidden), MatrixView::of(mlp.output),
                          examples.vectors.select(rows), categories),
                rows, held_out[member]);
    }
    progress.advance();
  });

  held_out.push_back(fit.scores);
  const std::vector<double> shares =
      shares_of(held_out, training.labels.select(fit.rows), training.labels.single(),
                expected_weights(training.labels, unlabelled.rows() != 0));
  const double of_terms = shares.back();
  if (of_terms == 1) return {};
  Mlp joined;
  for (double& score : fit.scores.cells()) score *= of_terms;
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (shares[member] == 0) continue;
    joined.add(networks[member], shares[member]);
    for (std::size_t i = 0; i < fit.scores.cells().size(); ++i)
      fit.scores.cells()[i] += shares[member] * held_out[member].cells()[i];
  }
  for (float& familiarity : fit.scores.familiarities)
    familiarity = familiarity_with_meaning(familiarity, of_terms);

  Parts parts;
  parts.put_all("embedder", embedder.parts());
  parts.put("share_of_terms", std::vector{of_terms});
  parts.put("centre", examples.centre);
  parts.put("hidden", std::vector(joined.hidden.cells().begin(), joined.hidden.cells().end()));
  parts.put("output", std::vector(joined.output.cells().begin(), joined.output.cells().end()));
  return parts;
}

}  // namespace fstore
