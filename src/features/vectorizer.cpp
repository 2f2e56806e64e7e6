#include "features/vectorizer.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/parallel.h"

namespace fstore {

namespace {

const auto sublinear = [] {
  std::array<float, 64> table{};
  for (std::size_t n = 1; n < table.size(); ++n) table[n] = 1 + std::log(n);
  return table;
}();

float frequency_weight(Weighting weighting, std::uint32_t count) {
  if (weighting == Weighting::binary || weighting == Weighting::idf) return 1;
  if (weighting == Weighting::counts) return count;
  return count < sublinear.size() ? sublinear[count] : 1 + std::log(count);
}

float familiarity_of(const Vocabulary& vocabulary, SparseRow words, std::size_t unknown_words) {
  const Vocabulary::Group& group = vocabulary.groups()[0];
  if (unknown_words == 0 || group.length != 1 || group.ngrams.size() == 0) return 1;
  float known = 0;
  for (const Entry word : words) known += information(vocabulary, word.column);
  return known / (known + unknown_words * information(vocabulary, group.ngrams.size() - 1));
}

/// Gives each character the place of its word. A character arrives with the place of its whole run
/// of letters, which in Chinese or Thai holds many words. Folding may change the number of
/// characters, so they are taken to be evenly spread over the run.
void place_in_words(std::span<Token> characters, std::span<const Token> words) {
  for (std::size_t first = 0, end = 0; first < characters.size(); first = end) {
    const Place run = characters[first].place;
    while (end < characters.size() && characters[end].place == run) ++end;
    const std::size_t letters = std::max<std::size_t>(end - first, 2) - 1;  // less `end_of_word`
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t at = run.begin + (2 * std::min(i - first, letters - 1) + 1) *
                                             (run.end - run.begin) / (2 * letters);
      const auto word = std::ranges::partition_point(
          words, [&](const Token& token) { return token.place.end <= at; });
      if (word != words.end() && word->place.begin <= at) characters[i].place = word->place;
    }
  }
}

}  // namespace

void normalise_block(std::span<Entry> entries, Weighting weighting, float weight) {
  if (weighting != Weighting::counts) return scale_to_length(entries, weight);
  for (Entry& entry : entries) entry.value *= weight;
}

Vectorizer::Vectorizer(const Vocabulary& vocabulary)
    : vocabulary_(vocabulary),
      analyzers_(vocabulary.sources().size()),
      document_(analyzers_.size()),
      // calloc maps pages lazily, which keeps one prediction with a large model cheap.
      counts_(
          static_cast<std::uint32_t*>(std::calloc(vocabulary.size() + 1, sizeof(std::uint32_t))),
          std::free) {
  if (!counts_) throw std::bad_alloc();
}

std::span<std::uint32_t> Vectorizer::look_up(const Vocabulary::Group& group,
                                             const KnownStems& document) {
  const auto& [title, text] = document[group.source];
  const std::size_t length = group.length;
  const std::size_t most = most_ngrams(title.size() + text.size(), group.spread);
  ngrams_.resize(std::max(ngrams_.size(), most * length));
  numbers_.resize(std::max(numbers_.size(), most));
  StemId* end = ngrams_.data();
  each_ngram(title, text, group.shape, [&](const StemId* ngram, auto...) {
    // Unigrams and bigrams skip the loop.
    *end = *ngram;
    end[length - 1] = ngram[length - 1];
    for (std::size_t k = 1; k + 1 < length; ++k) end[k] = ngram[k];
    end += length;
  });
  const auto numbers = std::span(numbers_).first((end - ngrams_.data()) / length);
  group.ngrams.find_all({ngrams_.data(), end}, numbers, scratch_);
  return numbers;
}

std::size_t Vectorizer::add_counts(const Vocabulary::Group& group, const KnownStems& document,
                                   std::vector<Entry>& entries) {
  // Indices are shifted by one, so that `not_found` wraps to 0 and needs no branch.
  const std::span<std::uint32_t> numbers = look_up(group, document);
  std::uint32_t* counts = counts_.get();
  counts[0] = 1;
  for (const std::uint32_t number : numbers) {
    __builtin_prefetch(&counts[number + 1]);
    vocabulary_.prefetch_factor(group.first_feature + number);
  }
  std::size_t distinct = 0;
  for (const std::uint32_t number : numbers) {
    numbers[distinct] = number;
    distinct += counts[number + 1]++ == 0 ? 1 : 0;
  }
  const Weighting weighting = vocabulary_.weighting();
  const std::size_t start = entries.size();
  entries.resize(start + distinct);
  for (std::size_t i = 0; i < distinct; ++i) {
    const std::uint32_t feature = group.first_feature + numbers[i];
    const std::uint32_t count = std::exchange(counts[numbers[i] + 1], 0);
    entries[start + i] = {feature,
                          frequency_weight(weighting, count) * vocabulary_.factor(feature)};
  }
  return counts[0] - 1;
}

float Vectorizer::add(const KnownStems& document, SparseRow extras, std::vector<Entry>& entries) {
  const auto& groups = vocabulary_.groups();
  const std::size_t row_start = entries.size();
  std::size_t block_start = row_start;
  float familiarity = 1;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const std::size_t unknown = add_counts(groups[i], document, entries);
    if (i == 0)
      familiarity = familiarity_of(vocabulary_, std::span(entries).subspan(row_start), unknown);
    if (i + 1 < groups.size() && groups[i + 1].block == groups[i].block) continue;
    const auto block = std::span(entries).subspan(std::exchange(block_start, entries.size()));
    normalise_block(block, vocabulary_.weighting(), groups[i].weight);
  }
  for (const Entry extra : extras) {
    entries.push_back({extra.column, extra.value * vocabulary_.factor(extra.column)});
  }
  normalise_block(std::span(entries).subspan(row_start), vocabulary_.weighting());
  return familiarity;
}

float information(const Vocabulary& vocabulary, std::uint32_t word) {
  const float square = vocabulary.factor(word) * vocabulary.factor(word);
  return square * square;
}

void Vectorizer::read(Text text) {
  for (std::size_t i = 0; i < analyzers_.size(); ++i) {
    const Vocabulary::Source& source = vocabulary_.sources()[i];
    if (!analyzers_[i] || analyzers_[i]->overgrown()) {
      analyzers_[i] = std::make_unique<Analyzer>(source.analysis, [&source](std::string_view stem) {
        return std::min<std::size_t>(source.stems.find(stem), source.stems.size());
      });
    }
    for (const Field field : each_field(Fields::both)) {
      std::vector<StemId>& stems = document_[i][static_cast<int>(field)];
      stems.clear();
      analyzers_[i]->analyse(text[field], stems);
    }
  }
}

float Vectorizer::add(Text text, SparseRow extras, std::vector<Entry>& entries) {
  read(text);
  return add(document_, extras, entries);
}

std::vector<Vectorizer::Finding> Vectorizer::locate(Text text) {
  read(text);
  const auto& sources = vocabulary_.sources();
  std::vector<std::array<std::vector<Token>, 2>> tokens;
  tokens.reserve(sources.size());
  for (const auto& analyzer : analyzers_)
    tokens.push_back({analyzer->locate(text.title), analyzer->locate(text.text)});

  const std::size_t of_words =
      std::ranges::find_if_not(sources, &Vocabulary::Source::is_of_characters) - sources.begin();
  const auto is_in_words = [&](std::size_t source) {
    return of_words < sources.size() && sources[source].is_of_characters();
  };
  for (std::size_t source = 0; source < sources.size(); ++source) {
    if (!is_in_words(source)) continue;
    for (const int field : {0, 1}) place_in_words(tokens[source][field], tokens[of_words][field]);
  }

  std::vector<Finding> findings;
  for (const Vocabulary::Group& group : vocabulary_.groups()) {
    const std::uint32_t* number = look_up(group, document_).data();
    each_ngram(document_[group.source][0], document_[group.source][1], group.shape,
               [&](const StemId*, Field field, std::size_t first, std::size_t last) {
                 const auto own = std::span(tokens[group.source][static_cast<int>(field)])
                                      .subspan(first, last + 1 - first);
                 // A character n-gram belongs to the word that its middle is in.
                 const Place place =
                     is_in_words(group.source) ? own[own.size() / 2].place : span_of(own);
                 if (*number != not_found)
                   findings.push_back({group.first_feature + *number, field, place});
                 ++number;
               });
  }
  return findings;
}

Ragged<Entry> known_extras(const Vocabulary& vocabulary, const Dataset& documents) {
  Ragged<Entry> known;
  if (vocabulary.extra_view().empty()) {
    known.starts.resize(documents.rows() + 1);
    return known;
  }
  const Extras extras = documents.load_extras(vocabulary.extra_view());
  Indices features;
  for (const std::string& name : extras.names) features.push_back(vocabulary.find_extra(name));
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    for (const Extras::Cell cell : extras.of_row[row]) {
      const std::uint32_t feature = features[cell.name];
      if (feature != not_found) known.items.push_back({feature, cell.value});
    }
    known.end_row();
  }
  return known;
}

SparseMatrix vectorize(const Vocabulary& vocabulary, Dataset& documents,
                       std::vector<float>* familiarities) {
  if (familiarities != nullptr) familiarities->resize(documents.rows());
  std::vector<const Corpus*> corpora;
  std::vector<std::vector<StemId>> known_ids;
  for (const Vocabulary::Source& source : vocabulary.sources()) {
    const Corpus& corpus = *corpora.emplace_back(&documents.corpus(source.analysis));
    auto& ids = known_ids.emplace_back(corpus.stem_count());
    parallel_ranges(ids.size(), 4096, [&](std::size_t begin, std::size_t end) {
      for (StemId stem = begin; stem < end; ++stem)
        ids[stem] = source.stems.find(corpus.spelling(stem));
    });
  }
  const Ragged<Entry> extras = known_extras(vocabulary, documents);

  using Worker = std::pair<Vectorizer, KnownStems>;
  PerThread<Worker> workers([&] { return Worker(vocabulary, corpora.size()); });
  return {documents.rows(), vocabulary.size(), [&](std::size_t row, std::vector<Entry>& entries) {
            auto& [vectorizer, document] = workers.local();
            for (std::size_t i = 0; i < corpora.size(); ++i) {
              for (const Field field : each_field(Fields::both)) {
                const Stems stems = corpora[i]->stems(row, field);
                std::vector<StemId>& known = document[i][static_cast<int>(field)];
                known.resize(stems.size());
                for (std::size_t at = 0; at < stems.size(); ++at)
                  known[at] = known_ids[i][stems[at]];
              }
            }
            const float familiarity = vectorizer.add(document, extras[row], entries);
            if (familiarities != nullptr) (*familiarities)[row] = familiarity;
          }};
}

}  // namespace fstore
