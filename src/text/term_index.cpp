#include "text/term_index.h"

#include <algorithm>
#include <boost/iterator/counting_iterator.hpp>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"

// A radix sort whose digits are stems: occurrences are put in buckets by their first stem, then
// each bucket by the second, and so on. It needs no hashing and is exact for any length.

namespace fstore {

namespace {

/// An occurrence is `length` numbers: its document, then its stems after the first.
using Occurrences = std::span<std::uint32_t>;

template <class Visit>
void each_occurrence(const Corpus& corpus, std::uint32_t row, const TermIndex::Scope& scope,
                     Visit visit) {
  const Stems title = corpus.stems(row, Field::title);
  const std::size_t title_place = title.data() - corpus.sequences.items.data();
  each_ngram(title, corpus.stems(row, Field::text),
             {scope.length, scope.fields, corpus.analysis.sorted, scope.spread},
             [&](const StemId* ngram, Field field, std::size_t first, std::size_t /*last*/) {
               visit(ngram, scope.by_place
                                ? title_place + (field == Field::text ? title.size() : 0) + first
                                : row);
             });
}

struct Buckets {
  std::unique_ptr<std::uint32_t[]> occurrences;
  std::vector<std::uint32_t> starts;  // by first stem, counted in occurrences
};

Buckets bucket_by_first_stem(const Corpus& corpus, TermIndex::Scope scope) {
  if (most_ngrams(corpus.sequences.items.size(), {0, scope.spread.reach}) >
      std::numeric_limits<std::uint32_t>::max()) {
    fail("the documents hold over 4 billion words, which is more than fstore can index at once");
  }
  // A bucket's documents stay in order, however the rows are divided among threads.
  const std::size_t step = corpus.rows() / std::min<std::size_t>(thread_count(), 8) + 1;
  std::vector<std::vector<std::uint32_t>> next((corpus.rows() + step - 1) / step);
  parallel_ranges(corpus.rows(), step, [&](std::size_t begin, std::size_t end) {
    auto& counts = next[begin / step];
    counts.resize(corpus.stem_count());
    for (std::size_t i = begin; i < end; ++i) {
      each_occurrence(corpus, i, scope, [&](const StemId* ngram, auto) { ++counts[*ngram]; });
    }
  });

  Buckets buckets{nullptr, {0}};
  std::uint32_t total = 0;
  for (StemId stem = 0; stem < corpus.stem_count(); ++stem) {
    for (auto& share : next) total += std::exchange(share[stem], total);
    buckets.starts.push_back(total);
  }

  buckets.occurrences = std::make_unique_for_overwrite<std::uint32_t[]>(total * scope.length);
  parallel_ranges(corpus.rows(), step, [&](std::size_t begin, std::size_t end) {
    auto& places = next[begin / step];
    for (std::size_t i = begin; i < end; ++i) {
      each_occurrence(corpus, i, scope, [&](const StemId* ngram, std::uint32_t document) {
        std::uint32_t* place = &buckets.occurrences[places[*ngram]++ * scope.length];
        place[0] = document;
        for (std::size_t k = 1; k < scope.length; ++k) place[k] = ngram[k];
      });
    }
  });
  return buckets;
}

/// The terms that begin with a range of stems.
struct Terms {
  std::vector<StemId> stems;
  std::vector<std::uint32_t> ends;
  std::vector<std::uint32_t> documents;
  std::vector<std::uint8_t> counts;
};

/// Splits buckets by their later stems until each holds one term.
class Splitter {
 public:
  Splitter(std::size_t stem_count, TermIndex::Scope scope)
      : scope_(scope),
        places_(scope.length > 1 ? stem_count : 0),
        ngram_(scope.length),
        levels_(scope.length) {}

  void split(StemId first, Occurrences bucket, Terms& terms) {
    ngram_[0] = first;
    split_at(1, bucket, terms);
  }

 private:
  struct Level {
    std::vector<std::uint32_t> occurrences;
    std::vector<std::pair<StemId, std::uint32_t>> groups;  // each stem met, and its count
  };

  void split_at(std::size_t depth, Occurrences bucket, Terms& terms) {
    const std::size_t width = scope_.length;
    if (bucket.size() < width * std::max(scope_.min_documents, 1U)) return;
    if (depth == width || bucket.size() == width) {
      for (; depth < width; ++depth) ngram_[depth] = bucket[depth];
      return add_term(bucket, terms);
    }

    auto& [occurrences, groups] = levels_[depth];
    groups.clear();
    for (std::size_t at = depth; at < bucket.size(); at += width) {
      if (places_[bucket[at]]++ == 0) groups.emplace_back(bucket[at], 0);
    }
    std::uint32_t total = 0;
    for (auto& [stem, count] : groups) total += count = std::exchange(places_[stem], total);
    if (occurrences.size() < bucket.size()) occurrences.resize(bucket.size());
    for (std::size_t at = 0; at < bucket.size(); at += width) {
      std::uint32_t* place = &occurrences[places_[bucket[at + depth]]++ * width];
      place[0] = bucket[at];
      for (std::size_t k = depth + 1; k < width; ++k) place[k] = bucket[at + k];
    }
    for (const auto& [stem, count] : groups) places_[stem] = 0;

    Occurrences rest = occurrences;
    for (const auto& [stem, count] : groups) {
      ngram_[depth] = stem;
      if (count >= scope_.min_documents) split_at(depth + 1, rest.first(count * width), terms);
      rest = rest.subspan(count * width);
    }
  }

  void add_counts(Occurrences bucket, std::vector<std::uint8_t>& counts) const {
    for (std::size_t at = 0; at < bucket.size(); at += scope_.length) {
      if (at == 0 || bucket[at] != bucket[at - scope_.length]) counts.push_back(0);
      if (counts.back() < TermIndex::max_count) ++counts.back();
    }
  }

  void add_term(Occurrences bucket, Terms& terms) const {
    if (scope_.counted) add_counts(bucket, terms.counts);
    // Drops repeated documents in place, without a branch that could not be predicted.
    std::size_t count = 1;
    std::uint32_t last = bucket[0];
    for (std::size_t at = scope_.length; at < bucket.size(); at += scope_.length) {
      const std::uint32_t document = bucket[at];
      bucket[count] = document;
      count += document != last ? 1 : 0;
      last = document;
    }
    if (count < scope_.min_documents) {
      if (scope_.counted) terms.counts.resize(terms.documents.size());
      return;
    }
    for (const std::uint32_t document : bucket.first(count)) terms.documents.push_back(document);
    for (const StemId stem : ngram_) terms.stems.push_back(stem);
    terms.ends.push_back(terms.documents.size());
  }

  TermIndex::Scope scope_;
  std::vector<std::uint32_t> places_;  // by stem; all zero between calls
  std::vector<StemId> ngram_;
  std::vector<Level> levels_;
};

/// Divides the stems into ranges with about the same number of occurrences.
std::vector<StemId> balanced_ranges(const std::vector<std::uint32_t>& starts) {
  constexpr std::uint32_t occurrences_per_range = 1 << 16;
  std::vector<StemId> cuts{0};
  for (StemId stem = 1; stem < starts.size(); ++stem) {
    if (starts[stem] - starts[cuts.back()] >= occurrences_per_range || stem + 1 == starts.size()) {
      cuts.push_back(stem);
    }
  }
  return cuts;
}

}  // namespace

struct TermIndex::Orders {
  std::mutex mutex;
  std::map<StemId, std::vector<std::uint32_t>> by_first_stem;  // its terms, in order of their stems
};

TermIndex::TermIndex(const Corpus& corpus, Scope scope)
    : length_(scope.length), starts_{0}, orders_(std::make_shared<Orders>()) {
  Buckets buckets = bucket_by_first_stem(corpus, scope);
  const std::vector<StemId> cuts = balanced_ranges(buckets.starts);
  std::vector<Terms> ranges(cuts.size() - 1);
  PerThread<Splitter> splitters([&] { return Splitter(corpus.stem_count(), scope); });
  parallel_for(ranges.size(), [&](std::size_t range) {
    Splitter& splitter = splitters.local();
    Terms terms;
    for (StemId stem = cuts[range]; stem < cuts[range + 1]; ++stem) {
      std::uint32_t* begin = buckets.occurrences.get() + buckets.starts[stem] * length_;
      std::uint32_t* end = buckets.occurrences.get() + buckets.starts[stem + 1] * length_;
      splitter.split(stem, {begin, end}, terms);
    }
    ranges[range] = std::move(terms);
  });
  buckets = {};

  std::size_t term_count = 0;
  std::size_t document_count = 0;
  for (const Terms& terms : ranges) {
    term_count += terms.ends.size();
    document_count += terms.documents.size();
  }
  stems_.reserve(term_count * length_);
  starts_.reserve(term_count + 1);
  documents_.reserve(document_count);
  if (scope.counted) counts_.reserve(document_count);
  for (Terms& terms : ranges) {
    for (const std::uint32_t end : terms.ends) starts_.push_back(documents_.size() + end);
    stems_.insert(stems_.end(), terms.stems.begin(), terms.stems.end());
    documents_.insert(documents_.end(), terms.documents.begin(), terms.documents.end());
    counts_.insert(counts_.end(), terms.counts.begin(), terms.counts.end());
    terms = {};
  }
}

std::optional<std::size_t> TermIndex::find(Stems wanted) const {
  if (wanted.size() != length_) return std::nullopt;
  // Terms are in order of their first stem, and in no order after that.
  using Counter = boost::counting_iterator<std::uint32_t>;
  const Counter end(size());
  const Counter first = std::partition_point(
      Counter(0), end, [&](std::size_t term) { return stems(term)[0] < wanted[0]; });
  if (first == end || stems(*first)[0] != wanted[0]) return std::nullopt;
  if (length_ == 1) return *first;

  const auto stems_of = [&](std::uint32_t term) { return stems(term); };
  const auto before = [](Stems a, Stems b) { return std::ranges::lexicographical_compare(a, b); };
  const std::scoped_lock lock(orders_->mutex);
  std::vector<std::uint32_t>& order = orders_->by_first_stem[wanted[0]];
  if (order.empty()) {
    for (std::uint32_t term = *first; term < size() && stems(term)[0] == wanted[0]; ++term)
      order.push_back(term);
    std::ranges::sort(order, before, stems_of);
  }
  const auto found = std::ranges::lower_bound(order, wanted, before, stems_of);
  if (found == order.end() || before(wanted, stems(*found))) return std::nullopt;
  return *found;
}

}  // namespace fstore
