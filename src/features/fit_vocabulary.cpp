#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/error.h"
#include "features/vocabulary.h"
#include "terms/novelty.h"
#include "text/tokenizer.h"

namespace fstore {

namespace {

float idf(Weighting weighting, double frequency, double documents) {
  if (weighting == Weighting::tfidf || weighting == Weighting::idf)
    return 1 + std::log((documents + 1) / (frequency + 1));
  return weighting == Weighting::ltc ? std::log(documents / frequency) : 1;
}

/// A character n-gram lies in one word if only its first and last characters can be a word's end.
void keep_within_words(const Corpus& corpus, const TermIndex& index, Indices& terms) {
  if (index.length() < 3) return;
  std::erase_if(terms, [&](std::uint32_t term) {
    return std::ranges::any_of(index.stems(term).subspan(1, index.length() - 2),
                               [&](StemId stem) { return corpus.spelling(stem) == end_of_word; });
  });
}

class VocabularyBuilder {
 public:
  VocabularyBuilder(const FeaturePlan& plan, Dataset& training)
      : plan_(plan), training_(training) {}

  Parts build() {
    for (std::uint32_t block = 0; block < plan_.blocks.size(); ++block) {
      const Block& spec = plan_.blocks[block];
      if (spec.selection) {
        add_selection(block);
      } else if (spec.novel) {
        add_novel(block);
      } else {
        const TermIndex index(training_.corpus(spec.analysis),
                              {spec.length, spec.fields, plan_.min_documents, false, spec.spread});
        Indices terms = of_enough_texts(index);
        if (spec.within_words) keep_within_words(training_.corpus(spec.analysis), index, terms);
        add_group(block, spec.fields, index, terms);
      }
    }
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      Parts source = NameTable::build(std::move(sources_[i].spellings));
      source.put_text("name", sources_[i].block->analysis_name);
      source.put_text("settings", sources_[i].block->analysis.settings());
      parts_.put_all(fmt::format("source{}", i), source);
    }
    add_extras();
    parts_.put("groups", std::move(groups_));
    parts_.put("factors", std::move(factors_));
    parts_.put("weighting", std::vector{plan_.weighting});
    return parts_;
  }

 private:
  struct Source {
    const Block* block;           // the first with this analysis
    std::vector<StemId> own_ids;  // by the corpus's stem id
    Ragged<char> spellings;
  };

  /// Drops terms that occur only in copies of one text, so that a private text entered twice does
  /// not leak into the model. A text entered five times or more is likely to recur, and is exempt.
  Indices of_enough_texts(const TermIndex& index) const {
    constexpr std::size_t recurring = 5;
    Indices terms = all_rows(index.size());
    std::erase_if(terms, [&](std::uint32_t term) {
      const auto rows = index.documents(term);
      const auto is_copy = [&](std::uint32_t row) {
        return training_.text_hashes[row] == training_.text_hashes[rows[0]];
      };
      return plan_.min_documents > 1 && rows.size() < recurring &&
             std::ranges::all_of(rows, is_copy);
    });
    return terms;
  }

  /// Terms that no training document holds are left out: nothing can be learnt about them.
  void add_selection(std::uint32_t block) {
    const Block& spec = plan_.blocks[block];
    std::map<TermIndex::Scope, std::set<std::uint32_t>> groups;
    for (const SelectedTerm& selected : *spec.selection) {
      const std::vector<StemId> stems = training_.stems_of(spec.analysis, selected.term);
      if (stems.empty()) continue;
      const TermIndex::Scope scope{stems.size(), selected.fields};
      if (const auto term = training_.terms(spec.analysis, scope).find(stems)) {
        groups[scope].insert(*term);
      }
    }
    for (const auto& [scope, terms] : groups) {
      add_group(block, scope.fields, training_.terms(spec.analysis, scope),
                {terms.begin(), terms.end()});
    }
  }

  void add_novel(std::uint32_t block) {
    const Block& spec = plan_.blocks[block];
    NoveltySettings settings{{spec.length, spec.length}, spec.fields};
    settings.min_documents = plan_.min_documents;
    const Novelty novelty(training_, spec.analysis, settings);
    std::set<std::uint32_t> terms;
    for (const auto& selected :
         novelty.score(all_rows(training_.labels.categories.size()), {0, false})) {
      for (const NovelTerm& novel : selected) terms.insert(novel.term.number);
    }
    add_group(block, spec.fields, training_.terms(spec.analysis, {spec.length, spec.fields}),
              {terms.begin(), terms.end()});
  }

  void add_group(std::uint32_t block, Fields fields, const TermIndex& index,
                 const std::vector<std::uint32_t>& terms) {
    if (terms.empty()) return;
    const Block& spec = plan_.blocks[block];
    const Corpus& corpus = training_.corpus(spec.analysis);
    const std::uint32_t source_number = source_for(spec);
    Source& source = sources_[source_number];

    std::vector<StemId> ngrams;
    ngrams.reserve(terms.size() * index.length());
    std::size_t last_frequency = 0;
    float factor = 0;
    for (const std::uint32_t term : commonest_first(index, terms)) {
      for (const StemId stem : index.stems(term)) {
        if (source.own_ids[stem] == not_found) {
          source.own_ids[stem] = source.spellings.size();
          source.spellings.add_row(corpus.spellings[stem]);
        }
        ngrams.push_back(source.own_ids[stem]);
      }
      if (spec.analysis.sorted || spec.spread.reach != 0)
        std::sort(ngrams.end() - index.length(), ngrams.end());
      const std::size_t frequency = index.documents(term).size();
      if (frequency != std::exchange(last_frequency, frequency)) {
        factor = idf(plan_.weighting, frequency, training_.rows());
      }
      factors_.push_back(factor);
    }
    parts_.put_all(fmt::format("group{}", groups_.size()),
                   NgramTable::build(std::move(ngrams), index.length()));
    groups_.push_back({source_number, static_cast<std::uint32_t>(fields),
                       static_cast<std::uint32_t>(index.length()), block, spec.weight,
                       spec.spread});
  }

  /// Sorting by frequency keeps the most used weights together, in the CPU cache and in the file.
  std::vector<std::uint32_t> commonest_first(const TermIndex& index,
                                             const std::vector<std::uint32_t>& terms) const {
    const auto rarity = [&](std::uint32_t term) {
      return training_.rows() - index.documents(term).size();
    };
    std::vector<std::uint32_t> places(training_.rows());
    for (const std::uint32_t term : terms) ++places[rarity(term)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    std::vector<std::uint32_t> ordered(terms.size());
    for (const std::uint32_t term : terms) ordered[places[rarity(term)]++] = term;
    return ordered;
  }

  std::uint32_t source_for(const Block& block) {
    for (std::uint32_t i = 0; i < sources_.size(); ++i) {
      if (sources_[i].block->analysis == block.analysis) return i;
    }
    const std::size_t stems = training_.corpus(block.analysis).stem_count();
    sources_.push_back({&block, std::vector<StemId>(stems, not_found)});
    return sources_.size() - 1;
  }

  void add_extras() {
    const Extras extras =
        plan_.extra_view.empty() ? Extras() : training_.load_extras(plan_.extra_view);
    std::vector<float> largest(extras.names.size());
    for (const Extras::Cell cell : extras.of_row.items) {
      largest[cell.name] = std::max(largest[cell.name], std::abs(cell.value));
    }
    Ragged<char> names;
    for (std::size_t name = 0; name < largest.size(); ++name) {
      if (!std::isnormal(largest[name])) continue;
      names.add_row(extras.names[name]);
      factors_.push_back(plan_.raw_extras ? 1 : 1 / largest[name]);
    }
    parts_.put_all("extras", NameTable::build(std::move(names)));
    parts_.put_text("extra_view", plan_.extra_view);
  }

  const FeaturePlan& plan_;
  Dataset& training_;
  Parts parts_;
  std::vector<Source> sources_;
  std::vector<Vocabulary::GroupRecord> groups_;
  std::vector<float> factors_;
};

}  // namespace

Parts fit_vocabulary(const FeaturePlan& plan, Dataset& training) {
  return VocabularyBuilder(plan, training).build();
}

}  // namespace fstore
