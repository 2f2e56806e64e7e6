#include "sql/term_scope.h"

#include <algorithm>

namespace fstore {

TermScope::TermScope(Session& session, const Arguments& arguments, const Wanted& wanted)
    : training(session.counted()),
      analysis(session.analysis(arguments.text_or(0, "default")).analysis),
      lengths(wanted.among(arguments.given(1) ? Lengths::parse(arguments.text(1))
                                              : Lengths{1, analysis.ngrams})),
      fields(parse_fields(arguments.text_or(2, name_of(Fields::both)))) {
  const std::vector<std::string>& names = labels().categories;
  for (std::uint32_t category = 0; category < names.size(); ++category) {
    if (!wanted.category || *wanted.category == names[category]) categories.push_back(category);
  }
}

void sort_terms(const Corpus& corpus, std::vector<TermRef>& terms) {
  std::vector<std::pair<std::string, TermRef>> written;
  written.reserve(terms.size());
  for (const TermRef term : terms) written.emplace_back(corpus.term(term.stems()), term);
  std::ranges::sort(written, {}, &std::pair<std::string, TermRef>::first);
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = written[i].second;
}

TermWalk::TermWalk(const TermScope& scope, const Wanted& wanted)
    : scope_(scope), next_length_(scope.lengths.shortest) {
  if (wanted.term) only_ = scope.training->stems_of(scope.analysis, *wanted.term);
  if (!wanted.in_term_order) return;
  while (const std::optional<TermRef> term = next_in_index()) sorted_.push_back(*term);
  sort_terms(scope.corpus(), sorted_);
  std::ranges::reverse(sorted_);
}

std::optional<TermRef> TermWalk::next() {
  if (sorted_.empty()) return next_in_index();
  const TermRef term = sorted_.back();
  sorted_.pop_back();
  return term;
}

std::optional<TermRef> TermWalk::next_in_index() {
  while (at_ >= end_) {
    if (next_length_ > scope_.lengths.longest) return std::nullopt;
    index_ = &scope_.index(next_length_++);
    at_ = only_ ? index_->find(*only_).value_or(index_->size()) : 0;
    end_ = only_ ? std::min(at_ + 1, index_->size()) : index_->size();
  }
  return TermRef{index_, static_cast<std::uint32_t>(at_++)};
}

}  // namespace fstore
