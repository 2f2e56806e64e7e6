#pragma once

#include <array>
#include <map>
#include <mutex>

#include "base/parallel.h"
#include "store/session.h"
#include "text/analyzer.h"

namespace fstore {

/// Finds how stemmed terms are written in the training documents, as of this object's creation.
class Wordings {
 public:
  Wordings(Session& session, const Analysis& analysis);

  bool is_for(Session& session, const Analysis& analysis) const {
    return training_ == session.training() && analysis_ == analysis;
  }

  /// Each term's most frequent wording, case-folded, in the first documents that contain it. Empty
  /// if no document contains the term. A term with a placeholder is returned unchanged, so that the
  /// masked text stays hidden.
  std::vector<std::string> commonest(std::span<const std::string> terms);

 private:
  /// The position of every word, for the title and for the text.
  using Places = std::array<std::vector<Token>, 2>;

  std::shared_ptr<const Places> locate(std::int64_t id, std::uint32_t row, Text text);

  Database db_;
  std::shared_ptr<Dataset> training_;
  Analysis analysis_;
  const Corpus& corpus_;
  PerThread<Analyzer> analyzers_;
  std::mutex mutex_;
  // Long texts contain most terms and are visited repeatedly, so their positions are cached.
  std::map<std::int64_t, std::shared_ptr<const Places>> long_texts_;
};

}  // namespace fstore
