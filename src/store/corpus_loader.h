#pragma once

#include <map>
#include <span>

#include "store/database.h"
#include "text/corpus.h"

namespace fstore {

/// Loads documents as sequences of stems, and caches each analysis's stem dictionary.
class CorpusLoader {
 public:
  explicit CorpusLoader(Database db) : db_(db) {}

  /// Reads the view `packed_matrix` if the store has this analysis and no text edit awaits a
  /// refresh. Otherwise it analyses the texts. Either way, stems are numbered by their first
  /// appearance in these documents, so other documents cannot affect the result.
  Corpus load(const Analysis& analysis, std::span<const std::int64_t> ids);

 private:
  Corpus read_packed(std::int64_t analysis_id, std::span<const std::int64_t> ids);
  Corpus analyse_texts(const Analysis& analysis, std::span<const std::int64_t> ids) const;
  const Ragged<char>& dictionary(std::int64_t analysis_id);

  Database db_;
  std::map<std::int64_t, Ragged<char>> dictionaries_;
};

}  // namespace fstore
