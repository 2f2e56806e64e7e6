#include "learn/name_examples.h"

#include <algorithm>

#include "base/strings.h"
#include "text/analyzer.h"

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

NameExamples name_examples(const Labels& labels, const StringMap& descriptions) {
  constexpr std::uint32_t few = 50;
  const std::vector<std::uint32_t> sizes = labels.sizes();
  NameExamples examples;
  for (std::uint32_t category = 0; category < sizes.size(); ++category) {
    if (sizes[category] >= few) continue;
    const std::string& name = labels.categories[category];
    if (name.find_first_not_of("0123456789+-.") != npos)
      examples.texts.push_back(replace_all(name, "_", " "));
    const auto described = descriptions.find(name);
    if (described != descriptions.end() && !described->second.empty())
      examples.texts.push_back(described->second);
    examples.categories.resize(examples.texts.size(), category);
  }
  return examples;
}

std::shared_ptr<Dataset> with_name_examples(const std::shared_ptr<Dataset>& training,
                                            const NameExamples& examples, std::size_t copies) {
  Indices named;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < examples.texts.size(); ++i) {
    named.insert(named.end(), copies, examples.categories[i]);
    names.insert(names.end(), copies, examples.texts[i]);
  }
  if (named.empty()) return training;

  auto all = std::make_shared<Dataset>();
  all->ids = training->ids;
  all->ids.resize(training->rows() + named.size());
  all->text_hashes = training->text_hashes;
  while (all->text_hashes.size() < all->rows()) all->text_hashes.push_back(all->text_hashes.size());
  all->labels = training->labels;
  for (const std::uint32_t& category : named) all->labels.of_row.add_row({&category, 1});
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
