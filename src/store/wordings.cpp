#include "store/wordings.h"

#include <algorithm>

#include "base/strings.h"
#include "store/text_batch.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::size_t documents_per_term = 50;

struct Sighting {
  std::uint32_t term;
  std::string wording;
};

struct SightingBatch : TextBatch {
  std::vector<std::vector<Sighting>> sightings;  // by document
};

std::string most_frequent(const std::map<std::string, std::size_t>& as_written) {
  std::map<std::string, std::size_t> counts;
  for (const auto& [wording, count] : as_written)
    counts[fold_case(collapse_spaces(wording))] += count;
  const auto best =
      std::ranges::max_element(counts, {}, [](const auto& pair) { return pair.second; });
  return best == counts.end() ? "" : best->first;
}

/// Only the words' positions are needed, and stemming does not change them.
Analysis without_stemmer(Analysis analysis) {
  analysis.stemmer = "none";
  return analysis;
}

}  // namespace

Wordings::Wordings(Session& session, const Analysis& analysis)
    : db_(session.db()),
      training_(session.training()),
      analysis_(analysis),
      corpus_(training_->corpus(analysis)),
      analyzers_([unstemmed = without_stemmer(analysis)] { return Analyzer(unstemmed); }) {}

std::shared_ptr<const Wordings::Places> Wordings::locate(std::int64_t id, std::uint32_t row,
                                                         Text text) {
  constexpr std::size_t long_text = 100'000;  // bytes
  constexpr std::size_t most_kept = 200;
  if (const std::scoped_lock lock(mutex_); long_texts_.contains(id)) return long_texts_[id];
  auto places = std::make_shared<Places>();
  for (const Field field : each_field(Fields::both)) {
    auto& tokens = (*places)[static_cast<int>(field)] = analyzers_.local().locate(text[field]);
    if (tokens.size() != corpus_.stems(row, field).size()) damaged_document(id);
  }
  const std::scoped_lock lock(mutex_);
  if (text.text.size() > long_text && long_texts_.size() < most_kept) long_texts_[id] = places;
  return places;
}

std::vector<std::string> Wordings::commonest(std::span<const std::string> terms) {
  std::vector<std::vector<StemId>> ngrams;
  std::map<std::int64_t, std::pair<std::uint32_t, Indices>>
      wanted;  // by document: its row, its terms
  for (std::uint32_t term = 0; term < terms.size(); ++term) {
    ngrams.push_back(training_->stems_of(analysis_, terms[term]));
    const auto rows = training_->rows_holding(analysis_, terms[term], Fields::both);
    for (const std::uint32_t row : rows.first(std::min(rows.size(), documents_per_term))) {
      wanted.try_emplace(training_->ids[row], row, Indices()).first->second.second.push_back(term);
    }
  }
  std::vector<std::int64_t> ids;
  ids.reserve(wanted.size());
  for (const auto& document : wanted) ids.push_back(document.first);

  const auto sight = [&](std::int64_t id, Text text, std::vector<Sighting>& sightings) {
    const auto& [row, its_terms] = wanted.at(id);
    const auto places = locate(id, row, text);
    for (const Field field : each_field(Fields::both)) {
      const std::vector<Token>& tokens = (*places)[static_cast<int>(field)];
      for (const std::uint32_t term : its_terms) {
        for (const std::uint32_t at : corpus_.positions(row, field, ngrams[term])) {
          const Place place = span_of(std::span(tokens).subspan(at, ngrams[term].size()));
          sightings.push_back({term, std::string(place.in(text[field]))});
        }
      }
    }
  };

  std::vector<std::map<std::string, std::size_t>> counts(terms.size());
  BatchReader reader(db_, ids);
  const auto sight_all = [&](SightingBatch& batch) {
    const std::vector<Text> texts = batch.texts();
    batch.sightings.resize(texts.size());
    parallel_ranges(texts.size(), 32, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) sight(batch.ids[i], texts[i], batch.sightings[i]);
    });
  };
  const auto count = [&](SightingBatch& batch) {
    for (const auto& sightings : batch.sightings) {
      for (const Sighting& sighting : sightings) ++counts[sighting.term][sighting.wording];
    }
  };
  stream_batches<SightingBatch>([&](SightingBatch& batch) { return reader.fill(batch); }, sight_all,
                                count);

  std::vector<std::string> wordings;
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const bool hides = terms[term].find('<') != std::string::npos;
    wordings.push_back(hides && !counts[term].empty() ? terms[term] : most_frequent(counts[term]));
  }
  return wordings;
}

}  // namespace fstore
