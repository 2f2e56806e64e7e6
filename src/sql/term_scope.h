#pragma once

#include <memory>
#include <vector>

#include "sql/table_function.h"

namespace fstore {

/// The terms and categories that a table of statistics covers. Its first three parameters are
/// (analysis, lengths, fields), by default 'default', those of the analysis, and 'title,text'.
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

/// Puts terms in byte order, as they are written in tables.
void sort_terms(const Corpus& corpus, std::vector<TermRef>& terms);

/// Steps through a scope's terms, or to the one term that is wanted.
class TermWalk {
 public:
  TermWalk(const TermScope& scope, const Wanted& wanted);

  /// None at the end.
  std::optional<TermRef> next();

 private:
  std::optional<TermRef> next_in_index();

  const TermScope& scope_;
  std::vector<TermRef> sorted_;  // those yet to come, last first, if they are wanted in order
  std::optional<std::vector<StemId>> only_;
  std::size_t next_length_;
  const TermIndex* index_ = nullptr;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
};

}  // namespace fstore
