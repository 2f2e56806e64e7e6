#include "text/analyzer_pool.h"

namespace fstore {

AnalyzerPool::AnalyzerPool(const Analysis& analysis)
    : analysis_(analysis),
      workers_([this] { return Worker{std::make_unique<Analyzer>(analysis_)}; }) {}

void AnalyzerPool::analyse(std::span<const Text> texts, Ragged<StemId>& sequences) {
  constexpr std::size_t step = 32;
  constexpr StemId unnumbered = std::numeric_limits<StemId>::max();
  struct Share {
    Worker* worker = nullptr;
    Ragged<StemId> sequences;
  };

  std::vector<Share> shares((texts.size() + step - 1) / step);
  parallel_ranges(texts.size(), step, [&](std::size_t begin, std::size_t end) {
    Share share{&workers_.local()};
    for (const Text& text : texts.subspan(begin, end - begin)) {
      for (const std::string_view field : {text.title, text.text}) {
        share.worker->analyzer->analyse(field, share.sequences.items);
        share.sequences.end_row();
      }
    }
    shares[begin / step] = std::move(share);
  });

  for (Share& share : shares) {
    const Interner& own = share.worker->analyzer->stems();
    std::vector<StemId>& shared_ids = share.worker->shared_ids;
    shared_ids.resize(own.size(), unnumbered);
    for (StemId& stem : share.sequences.items) {
      if (shared_ids[stem] == unnumbered) shared_ids[stem] = stems_.add(own[stem]);
      stem = shared_ids[stem];
    }
    sequences.append(share.sequences);
  }
  workers_.each([&](Worker& worker) {
    if (worker.analyzer->overgrown()) worker = {std::make_unique<Analyzer>(analysis_)};
  });
}

Ragged<char> AnalyzerPool::spellings() const {
  Ragged<char> all;
  for (StemId stem = 0; stem < stems_.size(); ++stem) all.add_row(stems_[stem]);
  return all;
}

}  // namespace fstore
