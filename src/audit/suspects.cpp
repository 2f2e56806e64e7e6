#include "audit/suspects.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "evaluate/ranking.h"
#include "learn/decision.h"
#include "learn/rare_categories.h"

namespace fstore {

namespace {

constexpr double mistake_rate = 0.05;

double odds(double chance) {
  chance = std::clamp(chance, 1e-15, 1 - 1e-15);
  return chance / (1 - chance);
}

/// `evidence` is the factor by which the text raises the odds of a mistake.
double suspicion(double evidence) { return 1 - 1 / (1 + odds(mistake_rate) * evidence); }

void soften(std::span<double> scores, double sharpness) {
  const double top = std::ranges::max(scores);
  double sum = 0;
  for (double& score : scores) sum += score = std::exp(sharpness * (score - top));
  for (double& score : scores) score /= sum;
}

/// Temperature scaling (Guo et al. 2017) on a sample, allowing for label noise.
double fit_sharpness(const Scores& scores, const Labels& labels, const Indices& rows) {
  const std::size_t stride = 1 + rows.size() / 2000;
  std::pair best(-HUGE_VAL, 1.0);
  std::vector<double> chances;
  for (int power = -10; power <= 0; ++power) {
    const double sharpness = std::pow(1.3, power);
    double likelihood = 0;
    for (std::size_t i = 0; i < rows.size(); i += stride) {
      chances.assign(scores[rows[i]].begin(), scores[rows[i]].end());
      soften(chances, sharpness);
      likelihood += std::log((1 - mistake_rate) * chances[labels.of_row[rows[i]][0]] +
                             mistake_rate / scores.columns());
    }
    best = std::max(best, {likelihood, sharpness});
  }
  return best.second;
}

/// Where a document's score for its own label stands among the scores for that category.
struct Standing {
  double outside;  // P(a score this low | not in the category)
  double inside;   // P(a score this low | in the category)

  /// An upper bound on the evidence against the label. A mislabelled document scores like those
  /// outside the category, and a low score means little if the category's own often score low.
  double bound() const { return outside / inside; }
};

/// In the order of `labels.of_row.items`.
std::vector<Standing> standings_of(const Scores& scores, const Labels& labels) {
  std::vector<Standing> standings(labels.of_row.items.size());
  std::vector<Indices> members = labels.members();
  parallel_for(members.size(), [&](std::size_t category) {
    Indices& inside = members[category];
    const auto score_of = [&](std::uint32_t row) { return scores[row][category]; };
    std::ranges::stable_sort(inside, {}, score_of);
    std::vector<double> others_up_to(inside.size() + 1);
    for (std::uint32_t row = 0; row < labels.rows(); ++row) {
      if (labels.has(row, category)) continue;
      ++others_up_to[std::ranges::lower_bound(inside, score_of(row), {}, score_of) -
                     inside.begin()];
    }
    double others = 0;
    for (std::size_t i = 0; i < inside.size(); ++i) {
      others += others_up_to[i];
      const auto own = labels.of_row[inside[i]];
      standings[labels.of_row.starts[inside[i]] +
                (std::ranges::find(own, category) - own.begin())] = {
          others / (labels.rows() - inside.size() + 1), (i + 2.0) / (inside.size() + 1)};
    }
  });
  return standings;
}

std::vector<Suspect> ranked(std::vector<Suspect> suspects) {
  std::ranges::stable_sort(suspects, {}, [](const Suspect& suspect) { return -suspect.score; });
  return suspects;
}

}  // namespace

std::vector<Suspect> single_label_suspects(std::span<const Scores> opinions, const Labels& labels) {
  Indices judged = all_rows(labels.rows());
  std::erase_if(judged, [&](std::uint32_t row) {
    return labels.of_row[row].size() != 1 ||
           std::ranges::any_of(opinions, [&](const Scores& scores) {
             return scores[row][labels.of_row[row][0]] == no_opinion;
           });
  });
  std::vector<double> weights;
  for (const Scores& scores : opinions) weights.push_back(fit_sharpness(scores, labels, judged));

  const std::vector<std::uint32_t> sizes = labels.sizes();
  Scores pooled(judged.size(), sizes.size());
  for (std::size_t place = 0; place < judged.size(); ++place) {
    for (std::size_t i = 0; i < opinions.size(); ++i) {
      for (std::size_t c = 0; c < sizes.size(); ++c)
        pooled[place][c] += weights[i] * opinions[i][judged[place]][c];
    }
    soften(pooled[place], 1.0 / opinions.size());
  }

  const std::vector<double> rarity = rarities(labels);
  const std::vector<Standing> standings = standings_of(pooled, labels.select(judged));
  std::vector<Suspect> suspects;
  for (std::size_t place = 0; place < judged.size(); ++place) {
    const std::uint32_t row = judged[place];
    const auto chances = pooled[place];
    const std::uint32_t given = labels.of_row[row][0];
    const std::uint32_t best = best_positions(chances, 1)[0];
    if (chances[given] == chances[best]) continue;
    // Mistakes are assumed uniform, except in rare categories, which every model finds unlikely.
    const double landing = std::min(1.0 / sizes.size(), 4.0 * sizes[given] / labels.rows());
    double evidence = odds(landing) / odds(chances[given]);
    if (rarity[given] > 0) {
      // Most documents of a rare category lose to a common one, so losing is no reason for doubt.
      // The score must also be ordinary for other documents, and low for the category's own.
      const Standing standing = standings[place];
      if (standing.outside > 0.9 || standing.bound() < 2) continue;
      evidence = std::min(evidence, standing.bound());
    }
    suspects.push_back({row, given, best, suspicion(evidence)});
  }
  return ranked(std::move(suspects));
}

std::vector<Suspect> multi_label_suspects(Scores scores, const Labels& labels) {
  constexpr double firm_no = -1.5;
  std::vector<bool> unknown;
  for (double& score : scores.cells()) {
    unknown.push_back(score == no_opinion);
    if (unknown.back()) score = firm_no;
  }
  const Decision decision(fit_decision(scores, labels, labels, 0));
  const std::vector<std::uint32_t> sizes = labels.sizes();
  const std::vector<Standing> standings = standings_of(scores, labels);
  auto standing = standings.begin();
  std::vector<double> chances(sizes.size());
  std::vector<Suspect> suspects;
  for (std::uint32_t row = 0; row < labels.rows(); ++row) {
    decision.probabilities(scores, row, chances);
    Suspect suspect{row};
    double against = 1;
    double in_favour = 1;
    for (std::uint32_t c = 0; c < chances.size(); ++c) {
      const bool known = !unknown[row * chances.size() + c];
      if (labels.has(row, c)) {
        const double evidence = std::min((standing++)->bound(),
                                         odds(1.0 * sizes[c] / labels.rows()) / odds(chances[c]));
        if (!known || evidence <= against || chances[c] >= 0.5) continue;
        against = evidence;
        suspect.given = c;
      } else if (known && odds(chances[c]) > in_favour) {
        in_favour = odds(chances[c]);
        suspect.suggested = c;
      }
    }
    suspect.score = suspicion(against * in_favour);
    if (suspect.given || suspect.suggested) suspects.push_back(suspect);
  }
  return ranked(std::move(suspects));
}

Indices distrusted_rows(std::span<const Suspect> suspects, const Labels& labels) {
  const std::vector<std::uint32_t> sizes = labels.sizes();
  std::vector<std::uint32_t> taken(sizes.size());
  Indices rows;
  for (const Suspect& suspect : suspects) {
    if (!suspect.given || suspect.score <= mistake_rate) continue;
    if (2 * ++taken[*suspect.given] < sizes[*suspect.given]) rows.push_back(suspect.row);
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace fstore
