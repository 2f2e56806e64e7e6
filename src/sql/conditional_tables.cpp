// fs_conditional and fs_category_conditional.

#include <algorithm>

#include "sql/functions.h"
#include "sql/term_scope.h"
#include "terms/conditional.h"

namespace fstore {

namespace {

const std::vector<std::string_view> columns{"category", "rank",   "term",
                                            "score",    "length", "documents"};

ConditionalSettings settings_of(const TermScope& scope, const Arguments& arguments) {
  ConditionalSettings settings{scope.lengths, scope.fields};
  settings.best = arguments.whole_or(3, settings.best);
  if (arguments.given(4)) settings.least_score = arguments.number(4);
  settings.min_documents = std::min<std::size_t>(arguments.whole_or(5, settings.min_documents),
                                                 scope.labels().rows() + 1);
  return settings;
}

std::unique_ptr<Cursor> list_terms(const TermScope& scope,
                                   std::vector<std::vector<ConditionalTerm>> selections) {
  return batches_of_rows([scope, selections = std::move(selections),
                          next = std::size_t{0}](std::vector<Row>& rows) mutable {
    if (next == selections.size()) return false;
    std::int64_t rank = 0;
    for (const ConditionalTerm& taken : selections[next++]) {
      rows.push_back({scope.labels().categories[taken.category], ++rank,
                      scope.corpus().term(taken.term.stems()), taken.score,
                      std::ssize(taken.term.stems()), std::int64_t{taken.documents}});
    }
    return true;
  });
}

}  // namespace

// A term's gain depends on all the terms selected before it, so the only WHERE constraint that can
// be pushed down is the category, in per-category selection.
void define_conditional_tables(Registry& registry) {
  const auto session = registry.session();
  std::vector<std::string_view> parameters{"analysis", "lengths", "fields",
                                           "best",     "cutoff",  "min_documents"};
  registry.table({{"fs_conditional", parameters, 0},
                  columns,
                  [session](const Arguments& arguments, const Wanted&) {
                    const TermScope scope(*session, arguments, {});
                    return list_terms(scope, {select_conditional(*scope.training, scope.analysis,
                                                                 settings_of(scope, arguments))});
                  }});
  parameters.emplace_back("category");
  registry.table({{"fs_category_conditional", parameters, 0},
                  columns,
                  [session](const Arguments& arguments, const Wanted& wanted) {
                    const TermScope scope(
                        *session, arguments,
                        {wanted.or_category_from(arguments, 6, *session).category});
                    return list_terms(
                        scope, select_conditional(*scope.training, scope.analysis,
                                                  settings_of(scope, arguments), scope.categories));
                  }});
}

}  // namespace fstore
