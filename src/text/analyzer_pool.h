#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "text/analyzer.h"

namespace fstore {

/// Analyses batches of documents on every thread, and numbers their stems in order of first
/// appearance, so that the ids are the same on any number of threads.
class AnalyzerPool {
 public:
  explicit AnalyzerPool(const Analysis& analysis);

  /// Appends two rows to `sequences` for each text: its title's stems, then its text's.
  void analyse(std::span<const Text> texts, Ragged<StemId>& sequences);

  /// Every stem met so far.
  const Interner& stems() const { return stems_; }
  Ragged<char> spellings() const;

 private:
  struct Worker {
    std::unique_ptr<Analyzer> analyzer;
    std::vector<StemId> shared_ids;  // indexed by the analyzer's own stem id
  };

  Analysis analysis_;
  PerThread<Worker> workers_;
  Interner stems_;
};

}  // namespace fstore
