#include "terms/conditional.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/parallel.h"

// Lifts are fixed and doubts only fall, so a term's last gain is an upper bound on its later gains.
// Lazy evaluation (Minoux, 1978) is therefore exact: only the leading candidate is rescored. When
// all doubts fall together, as with long texts, these bounds soon become loose. So a term only
// enters the heap once its initial gain, times the largest remaining doubt, could beat the leader.

namespace fstore {

namespace {

constexpr double silent_documents = 5;
constexpr double step_size = 0.75;
// There are far more phrases than words, so more of them look good by chance.
constexpr double discount_per_word = 0.5;

/// 1 + ln(count)
const std::array<double, TermIndex::max_count + 1>& count_weights() {
  static const auto weights = [] {
    std::array<double, TermIndex::max_count + 1> table{};
    for (std::size_t count = 1; count < table.size(); ++count) table[count] = 1 + std::log(count);
    return table;
  }();
  return weights;
}

/// The doubt that is left about each label, in the order of `Labels::of_row.items`.
using Doubts = std::vector<double>;

/// Computes a term's gain per category, in time proportional to the term's postings.
class Evidence {
 public:
  Evidence(const Labels& labels, Doubts& doubts)
      : labels_(labels.of_row), doubts_(doubts), sums_(labels.categories.size()) {
    for (const double size : labels.sizes()) shares_.push_back(size / labels.rows());
  }

  /// Makes `term` the current term. If `only` is set, other categories' doubts are not accessed.
  void weigh(TermRef term, std::optional<std::uint32_t> only) {
    for (const std::uint32_t category : present_) sums_[category] = {};
    present_.clear();
    term_ = term;
    only_ = only;
    discount_ = std::pow(discount_per_word, term.index->length() - 1);
    total_ = each_label([&](std::uint32_t category, double weight, double doubt) {
      Sums& sums = sums_[category];
      if (sums.inside == 0) present_.push_back(category);
      sums.inside += weight;
      sums.doubted += weight * doubt;
    });
  }

  /// The categories in which the term occurs, in the order of its documents.
  const std::vector<std::uint32_t>& present() const { return present_; }

  double gain(std::uint32_t category) const {
    return discount_ * lift(category) * sums_[category].doubted;
  }

  double gain() const {
    double sum = 0;
    for (const std::uint32_t category : present_) sum += gain(category);
    return sum;
  }

  std::uint32_t best_served() const {
    return std::ranges::max(present_, {}, [&](std::uint32_t category) { return gain(category); });
  }

  double greatest_doubt(std::optional<std::uint32_t> only) const {
    double greatest = 0;
    for (std::size_t at = 0; at < doubts_.size(); ++at) {
      if (!only || labels_.items[at] == *only) greatest = std::max(greatest, doubts_[at]);
    }
    return greatest;
  }

  /// Picks the current term, which lowers the doubts of its documents.
  void take() {
    each_label([&](std::uint32_t category, double weight, double& doubt) {
      const double above_chance = lift(category);
      if (above_chance > 0)
        doubt *= std::pow(1 - above_chance / (1 - shares_[category]), step_size * weight);
    });
  }

 private:
  struct Sums {
    double inside = 0;
    double doubted = 0;
  };

  double lift(std::uint32_t category) const {
    return std::max(sums_[category].inside - shares_[category] * total_, 0.0) /
           (total_ + silent_documents);
  }

  /// Visits the labels of the term's documents, and returns the sum of its weights.
  template <class Visit>
  double each_label(Visit visit) {
    const auto& weights = count_weights();
    const auto rows = term_.documents();
    const auto counts = term_.index->counts(term_.number);
    double total = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double weight = weights[counts[i]];
      total += weight;
      for (std::size_t at = labels_.starts[rows[i]]; at < labels_.starts[rows[i] + 1]; ++at) {
        const std::uint32_t category = labels_.items[at];
        if (!only_ || category == *only_) visit(category, weight, doubts_[at]);
      }
    }
    return total;
  }

  const Ragged<std::uint32_t>& labels_;
  Doubts& doubts_;
  std::vector<double> shares_;
  std::vector<Sums> sums_;
  std::vector<std::uint32_t> present_;
  TermRef term_;
  std::optional<std::uint32_t> only_;
  double discount_ = 1;
  double total_ = 0;
};

struct Candidate {
  double bound;  // its gain when it was last scored
  std::uint32_t index;
  std::uint32_t number;
};

using Candidates = std::vector<Candidate>;

class Selector {
 public:
  Selector(Dataset& training, const Analysis& analysis, const ConditionalSettings& settings)
      : corpus_(training.corpus(analysis)),
        settings_(settings),
        doubts_(training.labels.of_row.items.size(), 1),
        evidence_([this, &training] { return Evidence(training.labels, doubts_); }) {
    for (std::size_t length = settings.lengths.shortest; length <= settings.lengths.longest;
         ++length) {
      indexes_.push_back(&training.terms(analysis, {.length = length,
                                                    .fields = settings.fields,
                                                    .min_documents = settings.min_documents,
                                                    .counted = true}));
    }
  }

  /// Builds `count` unordered lists of candidates. For every term, `enter(evidence, add)` must call
  /// `add(list, gain)` for each list that the term may join.
  template <class Enter>
  std::vector<Candidates> candidates(std::size_t count, Enter enter) {
    PerThread<std::vector<Candidates>> found([&] { return std::vector<Candidates>(count); });
    for (std::uint32_t index = 0; index < indexes_.size(); ++index) {
      parallel_ranges(indexes_[index]->size(), 256, [&](std::size_t begin, std::size_t end) {
        Evidence& evidence = evidence_.local();
        std::vector<Candidates>& lists = found.local();
        for (std::uint32_t number = begin; number < end; ++number) {
          evidence.weigh({indexes_[index], number}, std::nullopt);
          enter(evidence, [&](std::size_t list, double gain) {
            if (gain > 0) lists[list].push_back({gain, index, number});
          });
        }
      });
    }
    std::vector<Candidates> joined(count);
    found.each([&](std::vector<Candidates>& lists) {
      for (std::size_t list = 0; list < count; ++list) {
        joined[list].insert(joined[list].end(), lists[list].begin(), lists[list].end());
        lists[list] = Candidates();
      }
    });
    return joined;
  }

  /// Threads may select for different categories at once, since they share no doubt.
  std::vector<ConditionalTerm> select(Candidates waiting, std::optional<std::uint32_t> only) {
    const auto order = [this](const Candidate& left, const Candidate& right) {
      return worse(left, right);
    };
    std::ranges::sort(waiting, {}, &Candidate::bound);
    Evidence& evidence = evidence_.local();
    Candidates heap;
    std::vector<ConditionalTerm> taken;
    double greatest_doubt = 1;
    std::size_t work = 0;  // postings read since the last (costly) update of `greatest_doubt`
    while (taken.size() < settings_.best && !(heap.empty() && waiting.empty())) {
      if (work > doubts_.size()) {
        greatest_doubt = evidence.greatest_doubt(only);
        work = 0;
      }
      const auto may_beat = [&](const Candidate& leader) {
        constexpr double rounding = 1 + 1e-9;
        return !waiting.empty() && waiting.back().bound * greatest_doubt * rounding >= leader.bound;
      };
      if (heap.empty() || may_beat(heap.front())) {
        heap.push_back(waiting.back());
        waiting.pop_back();
        std::ranges::push_heap(heap, order);
        continue;
      }

      std::ranges::pop_heap(heap, order);
      Candidate& leader = heap.back();
      work += scored(leader).documents;
      evidence.weigh(scored(leader).term, only);
      leader.bound = evidence.gain();
      if ((heap.size() > 1 && worse(leader, heap.front())) || may_beat(leader)) {
        std::ranges::push_heap(heap, order);
        continue;
      }
      if (leader.bound < settings_.least_score) break;
      taken.push_back({scored(leader), evidence.best_served()});
      evidence.take();
      heap.pop_back();
    }
    return taken;
  }

 private:
  ScoredTerm scored(const Candidate& candidate) const {
    const TermRef term{indexes_[candidate.index], candidate.number};
    return {candidate.bound, static_cast<std::uint32_t>(term.documents().size()), term};
  }

  bool worse(const Candidate& left, const Candidate& right) const {
    if (left.bound != right.bound) return left.bound < right.bound;
    return ranks_before(corpus_, scored(right), scored(left));
  }

  const Corpus& corpus_;
  ConditionalSettings settings_;
  std::vector<const TermIndex*> indexes_;
  Doubts doubts_;
  PerThread<Evidence> evidence_;
};

}  // namespace

std::vector<ConditionalTerm> select_conditional(Dataset& training, const Analysis& analysis,
                                                const ConditionalSettings& settings) {
  Selector selector(training, analysis, settings);
  auto lists =
      selector.candidates(1, [](const Evidence& evidence, auto add) { add(0, evidence.gain()); });
  return selector.select(std::move(lists[0]), std::nullopt);
}

std::vector<std::vector<ConditionalTerm>> select_conditional(
    Dataset& training, const Analysis& analysis, const ConditionalSettings& settings,
    std::span<const std::uint32_t> categories) {
  std::vector<bool> wanted(training.labels.categories.size());
  for (const std::uint32_t category : categories) wanted[category] = true;

  Selector selector(training, analysis, settings);
  auto lists = selector.candidates(wanted.size(), [&](const Evidence& evidence, auto add) {
    for (const std::uint32_t category : evidence.present()) {
      if (wanted[category]) add(category, evidence.gain(category));
    }
  });
  std::vector<std::vector<ConditionalTerm>> selections(categories.size());
  parallel_for(categories.size(), [&](std::size_t i) {
    selections[i] = selector.select(std::move(lists[categories[i]]), categories[i]);
  });
  return selections;
}

}  // namespace fstore
