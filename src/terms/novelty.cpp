#include "terms/novelty.h"

#include <Eigen/Core>
#include <cmath>

#include "base/memory.h"
#include "base/monitor.h"
#include "base/parallel.h"
#include "base/vector_code.h"
#include "terms/best_terms.h"
#include "terms/measures.h"
#include "terms/novelty_text.h"

namespace fstore {

namespace {

using Text = Novelty::Text;

// Outside scores read nearly every document, so several categories are scored in one pass.
constexpr std::size_t lanes = 8;
using Lanes = Eigen::Array<double, lanes, 1>;

/// Scores the categories of one pass, reusing its memory for the next.
class Scorer {
 public:
  Scorer(const Text& text, const NoveltyRequest& request)
      : text_(text),
        request_(request),
        counts_(text.windows),
        inside_values_(text.windows.totals.size()),
        tallies_(text.terms.size()) {
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      tallies_[i].repeated.resize(text.terms[i].totals.size());
    }
  }

  void score(std::span<const std::uint32_t> categories, std::span<std::vector<NovelTerm>> results) {
    if (request_.outside) outside_values_.reset(inside_values_.size());
    std::vector<std::vector<Inside>> insides;
    for (std::size_t lane = 0; lane < categories.size(); ++lane) {
      counts_.count(text_.members[categories[lane]]);
      insides.push_back(score_inside(categories[lane], results[lane]));
      if (request_.outside) value_outside(lane);
    }
    if (!request_.outside) return;
    sum_outside(categories);
    for (std::size_t lane = 0; lane < categories.size(); ++lane) {
      for (std::size_t i = 0; i < tallies_.size(); ++i) {
        select_outside(lane, i, insides[lane][i], results[lane]);
      }
    }
  }

 private:
  struct Sum {
    double score = 0;
    std::uint32_t slot = 0;
    std::uint32_t occurrences = 0;
  };

  /// The sums for the terms of one length in the current category.
  struct Tally {
    std::vector<Sum> sums;
    std::vector<std::uint32_t> repeated;  // by slot: 1 + its place in `sums`; zero between calls
    RandomTable<Lanes> outside;           // by slot
  };

  /// What the outside selection of one length needs to know of the inside.
  struct Inside {
    std::vector<Sum> repeated;
    std::size_t selected = 0;
    double cutoff = 0;
  };

  void offer(std::size_t i, const Sum& sum, BestTerms& list) const {
    const TermRef term{&text_.terms[i].index, text_.terms[i].term_in[sum.slot]};
    const auto& of_repeated = text_.terms[i].documents;
    const std::uint32_t documents = sum.slot < of_repeated.size() ? of_repeated[sum.slot] : 1;
    if (documents >= text_.settings.min_documents)
      list.offer({sum.score, documents, term, sum.occurrences});
  }

  std::vector<Inside> score_inside(std::uint32_t category, std::vector<NovelTerm>& result) {
    for (const std::uint32_t window : counts_.present()) {
      inside_values_[window] = novelty_g2(counts_.inside(window), counts_.all_inside(),
                                          counts_.outside(window), counts_.all_outside());
    }
    const auto take = [&](std::size_t i, std::uint32_t slot, double score) {
      auto& [sums, repeated, outside] = tallies_[i];
      std::uint32_t lone = 0;
      std::uint32_t& place = slot < repeated.size() ? repeated[slot] : lone;
      if (place == 0) {
        sums.push_back({0, slot});
        place = sums.size();
      }
      sums[place - 1].score += score;
      ++sums[place - 1].occurrences;
    };
    for (const std::uint32_t row : text_.members[category]) {
      text_.score_occurrences(row, inside_values_.data(), 0.0, take);
    }
    std::vector<Inside> insides;
    for (std::size_t i = 0; i < tallies_.size(); ++i) insides.push_back(select_inside(i, result));
    return insides;
  }

  Inside select_inside(std::size_t i, std::vector<NovelTerm>& result) {
    auto& [sums, repeated, outside] = tallies_[i];
    Inside inside;
    double mean = 0;
    double variance = 0;
    for (Sum& sum : sums) mean += (sum.score /= sum.occurrences) / sums.size();
    for (const Sum& sum : sums) variance += (sum.score - mean) * (sum.score - mean) / sums.size();
    inside.cutoff = mean + std::sqrt(variance);

    // The margin lets a score that equals the cut-off reach it in spite of rounding.
    BestTerms chosen(text_.corpus, text_.settings.most_selected, inside.cutoff * (1 - 1e-12));
    BestTerms best(text_.corpus, request_.best.value_or(sums.size()));
    for (const Sum& sum : sums) {
      if (sum.occurrences > 1 && chosen.may_take(sum.score)) offer(i, sum, chosen);
      if (request_.best != 0 && best.may_take(sum.score)) offer(i, sum, best);
      if (sum.slot >= repeated.size()) continue;
      repeated[sum.slot] = 0;
      if (request_.outside) inside.repeated.push_back(sum);
    }
    sums.clear();

    // Both lists are sorted the same way, and `best` is a prefix of the full ranking.
    const std::vector<ScoredTerm> selected = chosen.take();
    const auto add = [&](const ScoredTerm& term) {
      const bool is_selected = inside.selected < selected.size() &&
                               selected[inside.selected].term.number == term.term.number;
      inside.selected += is_selected ? 1 : 0;
      result.push_back({term, true, is_selected, inside.cutoff});
    };
    for (const ScoredTerm& term : best.take()) add(term);
    while (inside.selected < selected.size()) add(selected[inside.selected]);
    return inside;
  }

  void value_outside(std::size_t lane) {
    // A window that the category lacks has a Ψ in proportion to its count.
    const double each = novelty_g2(1, counts_.all_outside(), 0, counts_.all_inside());
    for (std::size_t window = 0; window < inside_values_.size(); ++window) {
      outside_values_[window][lane] = each * text_.windows.totals[window];
    }
    for (const std::uint32_t window : counts_.present()) {
      outside_values_[window][lane] = novelty_g2(counts_.outside(window), counts_.all_outside(),
                                                 counts_.inside(window), counts_.all_inside());
    }
  }

  FSTORE_VECTOR_CODE void sum_outside(std::span<const std::uint32_t> categories) {
    for (Tally& tally : tallies_) tally.outside.reset(tally.repeated.size() + 1);
    for (std::size_t row = 0; row < text_.corpus.rows(); ++row) {
      Lanes counted = Lanes::Zero();
      for (std::size_t lane = 0; lane < categories.size(); ++lane) {
        counted[lane] = text_.labels.has(row, categories[lane]) ? 0 : 1;
      }
      for (std::size_t i = 0; i < tallies_.size(); ++i) {
        const auto& starts = text_.corpus.sequences.starts;
        for (auto place = starts[2 * row]; place < starts[2 * row + 2]; ++place) {
          __builtin_prefetch(&tallies_[i].outside[std::min<std::size_t>(
                                 text_.terms[i].slot_at[place], tallies_[i].repeated.size())],
                             1);
        }
      }
      // Terms that occur only once share the last slot, which is never read.
      const auto add = [&](std::size_t i, std::uint32_t slot, const Lanes& score) {
        const RandomTable<Lanes>& sums = tallies_[i].outside;
        sums[std::min<std::size_t>(slot, sums.size() - 1)] += score * counted;
      };
      text_.score_occurrences<Lanes>(row, &outside_values_[0], Lanes::Zero(), add);
    }
  }

  void select_outside(std::size_t lane, std::size_t i, const Inside& inside,
                      std::vector<NovelTerm>& result) {
    if (inside.selected == 0) return;
    std::vector<std::uint32_t> occurrences = text_.terms[i].totals;
    for (const Sum& sum : inside.repeated) occurrences[sum.slot] -= sum.occurrences;
    BestTerms chosen(text_.corpus, inside.selected);
    for (std::uint32_t slot = 0; slot < occurrences.size(); ++slot) {
      if (occurrences[slot] < 2) continue;
      const double score = tallies_[i].outside[slot][lane] / occurrences[slot];
      if (chosen.may_take(score)) offer(i, {score, slot, occurrences[slot]}, chosen);
    }
    for (const ScoredTerm& term : chosen.take())
      result.push_back({term, false, true, inside.cutoff});
  }

  const Text& text_;
  const NoveltyRequest& request_;
  WindowCounts counts_;
  std::vector<double> inside_values_;
  RandomTable<Lanes> outside_values_;
  std::vector<Tally> tallies_;
};

}  // namespace

Novelty::Novelty(Dataset& training, const Analysis& analysis, NoveltySettings settings)
    : text_(std::make_unique<Text>(training, analysis, std::move(settings))) {}

Novelty::~Novelty() = default;

std::vector<std::vector<NovelTerm>> Novelty::score(std::span<const std::uint32_t> categories,
                                                   const NoveltyRequest& request) const {
  std::vector<std::vector<NovelTerm>> results(categories.size());
  PerThread<Scorer> scorers([&] { return Scorer(*text_, request); });
  Progress progress("scoring novelty", categories.size());
  parallel_ranges(categories.size(), lanes, [&](std::size_t begin, std::size_t end) {
    scorers.local().score(categories.subspan(begin, end - begin),
                          std::span(results).subspan(begin, end - begin));
    progress.advance(end - begin);
  });
  return results;
}

}  // namespace fstore
