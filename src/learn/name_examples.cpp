#include "learn/name_examples.h"

#include "text/analyzer.h"

#include <algorithm>

namespace fstore {

namespace {

Corpus with_texts(Corpus corpus, const std::vector<std::string>& texts) {
  Analyzer analyzer(corpus.analysis);
  Ragged<StemId> sequences;
  for (const std::string& text : texts) {
    analyzer.analyse(text, sequences.items);
    sequences.end_row();
  }

  constexpr StemId unknown = 0xFFFFFFFF;
  std::vector<StemId> ids(analyzer.stems().size(), unknown);
  for (StemId stem = 0; stem < corpus.stem_count(); ++stem) {
    if (const auto own = analyzer.stems().find(corpus.spelling(stem))) ids[*own] = stem;
  }
  for (StemId& stem : sequences.items) {
    if (ids[stem] == unknown) {
      ids[stem] = corpus.stem_count();
      corpus.spellings.add_row(analyzer.stems()[stem]);
    }
    stem = ids[stem];
  }

  const bool has_titles = corpus.has_titles();
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    corpus.sequences.add_row(has_titles ? sequences[row] : Stems());
    corpus.sequences.add_row(sequences[row]);
  }
  return corpus;
}

}  // namespace

std::shared_ptr<Dataset> with_name_examples(const std::shared_ptr<Dataset>& training,
                                            std::size_t copies) {
  constexpr std::uint32_t few = 50;
  const std::vector<std::uint32_t> sizes = training->labels.sizes();
  Indices named;
  for (std::uint32_t category = 0; category < sizes.size(); ++category) {
    const bool is_number = training->labels.categories[category].find_first_not_of(
                               "0123456789+-.") == std::string::npos;
    if (sizes[category] < few && !is_number) named.insert(named.end(), copies, category);
  }
  if (named.empty()) return training;

  auto all = std::make_shared<Dataset>();
  all->ids = training->ids;
  all->ids.resize(training->rows() + named.size());
  all->text_hashes = training->text_hashes;
  while (all->text_hashes.size() < all->rows()) all->text_hashes.push_back(all->text_hashes.size());
  all->labels = training->labels;
  std::vector<std::string> names;
  for (const std::uint32_t& category : named) {
    all->labels.of_row.add_row({&category, 1});
    names.push_back(training->labels.categories[category]);
  }
  all->load_corpus = [training, names](const Analysis& analysis) {
    return with_texts(training->corpus(analysis), names);
  };
  all->load_extras = [training, rows = all->rows()](const std::string& view) {
    Extras extras = training->load_extras(view);
    extras.of_row.starts.resize(rows + 1, extras.of_row.items.size());
    return extras;
  };
  return all;
}

}  // namespace fstore
