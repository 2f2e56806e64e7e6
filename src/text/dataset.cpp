#include "text/dataset.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/error.h"
#include "base/hash.h"
#include "base/interner.h"
#include "base/strings.h"
#include "text/analyzer_pool.h"
#include "text/unicode.h"

namespace fstore {

struct Dataset::Analysed {
  Corpus corpus;
  std::map<TermIndex::Scope, TermIndex> indexes;
  Interner stem_ids;
};

void Dataset::set_hashes(std::vector<TextHashes> hashes) {
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> lowest(hashes.size());
  for (const auto& [exact, normalised] : hashes) {
    std::uint64_t& known = lowest.try_emplace(normalised, exact).first->second;
    known = std::min(known, exact);
  }
  text_hashes.clear();
  for (const TextHashes& text : hashes) text_hashes.push_back(lowest[text.normalised]);
  own_hashes = std::move(hashes);
}

void Dataset::require_labels() const {
  if (labels.categories.empty()) fail("there are no labelled training documents");
}

std::uint64_t Dataset::digest() const {
  std::uint64_t digest = 0;
  for (std::size_t row = 0; row < own_hashes.size(); ++row) {
    digest = mix(digest ^ own_hashes[row].exact);
    for (const std::uint32_t category : labels.of_row[row]) {
      digest = hash_bytes(labels.categories[category], digest);
    }
  }
  return digest;
}

Dataset::Analysed& Dataset::analysed(const Analysis& analysis) {
  for (const auto& known : analysed_) {
    if (known->corpus.analysis == analysis) return *known;
  }
  return *analysed_.emplace_back(std::make_shared<Analysed>(Analysed{load_corpus(analysis)}));
}

const Corpus& Dataset::corpus(const Analysis& analysis) { return analysed(analysis).corpus; }

const TermIndex& Dataset::terms(const Analysis& analysis, TermIndex::Scope scope) {
  Analysed& known = analysed(analysis);
  return known.indexes.try_emplace(scope, known.corpus, scope).first->second;
}

std::vector<StemId> Dataset::stems_of(const Analysis& analysis, std::string_view term) {
  auto& [corpus, indexes, stem_ids] = analysed(analysis);
  if (stem_ids.size() == 0) {
    for (StemId stem = 0; stem < corpus.stem_count(); ++stem) stem_ids.add(corpus.spelling(stem));
  }
  const auto spellings = split(term, " ");
  if (analysis.sorted && !std::ranges::is_sorted(spellings)) return {};
  std::vector<StemId> stems;
  for (const std::string_view spelling : spellings) {
    const auto stem = stem_ids.find(spelling);
    if (!stem) return {};
    stems.push_back(*stem);
  }
  if (analysis.sorted) std::ranges::sort(stems);
  return stems;
}

std::span<const std::uint32_t> Dataset::rows_holding(const Analysis& analysis,
                                                     std::string_view term, Fields fields) {
  const std::vector<StemId> stems = stems_of(analysis, term);
  if (stems.empty()) return {};
  const TermIndex& index = terms(analysis, {stems.size(), fields});
  const auto found = index.find(stems);
  return found ? index.documents(*found) : std::span<const std::uint32_t>();
}

std::span<const std::uint32_t> Dataset::candidate_rows(const Analysis& analysis, Stems ngram) {
  std::span<const std::uint32_t> fewest;
  for (const StemId& stem : ngram) {
    const TermIndex& words = terms(analysis, {});
    const auto word = words.find({&stem, 1});
    if (!word) return {};
    if (fewest.empty() || words.documents(*word).size() < fewest.size())
      fewest = words.documents(*word);
  }
  return fewest;
}

std::shared_ptr<Dataset> dataset_of(std::span<const Text> texts, Labels labels) {
  if (texts.size() != labels.rows())
    fail("expected labels for each of {} texts, found them for {}", texts.size(), labels.rows());
  auto dataset = std::make_shared<Dataset>();
  std::vector<TextHashes> hashes;
  for (const Text text : texts) {
    dataset->ids.push_back(std::ssize(dataset->ids) + 1);
    hashes.push_back(TextHashes::of(text));
  }
  dataset->set_hashes(std::move(hashes));
  dataset->labels = std::move(labels);
  dataset->load_corpus = [texts](const Analysis& analysis) {
    Corpus corpus{analysis};
    AnalyzerPool pool(analysis);
    pool.analyse(texts, corpus.sequences);
    corpus.spellings = pool.spellings();
    return corpus;
  };
  dataset->load_extras = [](const std::string& view) -> Extras {
    fail("without a store there is no view named '{}'", view);
  };
  dataset->load_vectors = [texts](const VectorSource& source, const Indices& rows) {
    if (!source.view.empty()) fail("without a store there is no view named '{}'", source.view);
    std::vector<Text> wanted;
    wanted.reserve(rows.size());
    for (const std::uint32_t row : rows) wanted.push_back(texts[row]);
    return source.embed(wanted);
  };
  return dataset;
}

std::size_t count_copies(const Dataset& training, const Dataset& test) {
  boost::unordered_flat_set<std::uint64_t> known(training.rows());
  for (const TextHashes& text : training.own_hashes) known.insert(text.normalised);
  return std::ranges::count_if(
      test.own_hashes, [&](const TextHashes& text) { return known.contains(text.normalised); });
}

std::optional<std::uint32_t> match_category(const std::vector<std::string>& categories,
                                            std::string_view name) {
  auto found = std::ranges::find(categories, name);
  for (const Casing casing : {Casing::standard, Casing::turkish}) {
    if (found != categories.end()) break;
    found =
        std::ranges::find(categories, fold_case(trim(name), casing),
                          [&](const std::string& category) { return fold_case(category, casing); });
  }
  if (found == categories.end()) return std::nullopt;
  return found - categories.begin();
}

std::uint32_t find_category(const std::vector<std::string>& categories, std::string_view name) {
  if (const auto found = match_category(categories, name)) return *found;
  fail("no training document is labelled '{}'; the categories are: {}", name, some_of(categories));
}

std::shared_ptr<Dataset> subset(const std::shared_ptr<Dataset>& whole, Indices rows) {
  auto part = std::make_shared<Dataset>();
  for (const std::uint32_t row : rows) {
    part->ids.push_back(whole->ids[row]);
    part->text_hashes.push_back(whole->text_hashes[row]);
    if (!whole->own_hashes.empty()) part->own_hashes.push_back(whole->own_hashes[row]);
  }
  part->labels = whole->labels.select(rows);
  part->labels = part->labels.restricted_to(part->labels.used_categories());
  part->load_corpus = [whole, rows](const Analysis& analysis) {
    return whole->corpus(analysis).select(rows);
  };
  part->load_extras = [whole, rows](const std::string& view) {
    Extras all = whole->load_extras(view);
    return Extras{std::move(all.names), all.of_row.select(rows)};
  };
  part->load_vectors = [whole, rows](const VectorSource& source, Indices wanted) {
    for (std::uint32_t& row : wanted) row = rows[row];
    return whole->load_vectors(source, wanted);
  };
  return part;
}

}  // namespace fstore
