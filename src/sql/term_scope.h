#pragma once

#include <memory>
#include <vector>

#include "sql/table_function.h"

namespace fstore {

/// The terms and categories that a statistics table covers. The table's first three parameters are
/// analysis (default 'default'), lengths (default: the analysis's) and fields ('title,text').
struct TermScope {
  TermScope(Session& session, const Arguments& arguments, const Wanted& wanted);

  const Corpus& corpus() const { return training->corpus(analysis); }
  const Labels& labels() const { return training->labels; }
  const TermIndex& index(std::size_t length) const {
    return training->terms(analysis, {length, fields});
  }

  std::shared_ptr<Dataset> training;
  Analysis analysis;
  Lengths lengths;
  Fields fields;
  Indices categories;
};

/// Sorts terms by the byte order of their text.
void sort_terms(const Corpus& corpus, std::vector<TermRef>& terms);

/// Iterates over a scope's terms, or over just `wanted.term` if that is set.
class TermWalk {
 public:
  TermWalk(const TermScope& scope, const Wanted& wanted);

  /// Returns nullopt at the end.
  std::optional<TermRef> next();

 private:
  std::optional<TermRef> next_in_index();

  const TermScope& scope_;
  std::vector<TermRef> sorted_;  // with `in_term_order`: the remaining terms, in reverse
  std::optional<std::vector<StemId>> only_;
  std::size_t next_length_;
  const TermIndex* index_ = nullptr;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
};

}  // namespace fstore
