// Table functions that give the contingency counts from which term measures are computed.

#include "base/parallel.h"
#include "sql/functions.h"
#include "sql/measure_functions.h"
#include "sql/term_scope.h"
#include "terms/contingency.h"
#include "terms/top_k.h"

namespace fstore {

namespace {

const std::vector<std::string_view> count_columns{"term", "length", "documents", "category", "a",
                                                  "b",    "c",      "d",         "share"};

/// Yields a row for each term and category that `next_term` returns.
class CountsCursor : public Cursor {
 public:
  CountsCursor(TermScope scope, const Wanted& wanted)
      : scope_(std::move(scope)), table_(scope_.labels()), least_a_(wanted.least_a) {}

  bool next() override {
    while (next_row()) {
      if (std::cmp_greater_equal(table_.counts(categories_[0]).a, least_a_)) return true;
    }
    return false;
  }

  void column(int index, Result result) override {
    const std::uint32_t category = categories_[0];
    const Counts counts = table_.counts(category);
    switch (index) {
      case 0:
        if (written_.empty()) written_ = scope_.corpus().term(term_.stems());
        return result.text(written_);
      case 1:
        return result.integer(term_.index->length());
      case 2:
        return result.integer(term_.documents().size());
      case 3:
        return result.text(scope_.labels().categories[category]);
      case 8:
        return result.real(table_.share(category));
      default:
        return result.integer(std::array{counts.a, counts.b, counts.c, counts.d}[index - 4]);
    }
  }

 protected:
  virtual bool next_term(TermRef& term, std::span<const std::uint32_t>& categories) = 0;

  const TermScope scope_;

 private:
  bool next_row() {
    if (!categories_.empty()) categories_ = categories_.subspan(1);
    if (!categories_.empty()) return true;
    if (scope_.categories.empty() || !next_term(term_, categories_)) return false;
    table_.count(term_.documents());
    written_.clear();
    return true;
  }

  Contingency table_;
  std::size_t least_a_;
  TermRef term_;
  std::span<const std::uint32_t> categories_;
  std::string written_;
};

class EveryTerm : public CountsCursor {
 public:
  EveryTerm(TermScope scope, const Wanted& wanted)
      : CountsCursor(std::move(scope), wanted), walk_(scope_, wanted) {}

 private:
  bool next_term(TermRef& term, std::span<const std::uint32_t>& categories) override {
    const std::optional<TermRef> found = walk_.next();
    term = found.value_or(TermRef());
    categories = scope_.categories;
    return found.has_value();
  }

  TermWalk walk_;
};

/// Gives the terms that lean the other way a score too low to be taken.
void keep_leaning(TopKRequest& request, std::string_view leans) {
  constexpr Choice<int> signs[] = {{"for", 1}, {"against", -1}, {"both", 0}};
  const int sign = parse_choice(signs, leans);
  if (sign == 0) return;
  request.least_score = std::max(request.least_score, std::numeric_limits<double>::lowest());
  request.measure = [sign, measure = request.measure](double a, double b, double c, double d) {
    return sign * (a * d - b * c) > 0 ? measure(a, b, c, d)
                                      : -std::numeric_limits<double>::infinity();
  };
}

class TopKCursor : public CountsCursor {
 public:
  TopKCursor(Session& session, const Arguments& arguments, const Wanted& wanted, bool per_category)
      // The top k depends on all terms, so the only WHERE constraint that can be pushed down is the
      // category.
      : CountsCursor(TermScope(session, arguments, {wanted.category}), wanted),
        per_category_(per_category) {
    const std::string_view measure = arguments.text_or(3, "chi2");
    const NamedMeasure* named = find_measure(measure);
    TopKRequest request{{}, parse_measure(session.db(), measure), named == nullptr || named->slow};
    request.best = arguments.whole_or(4, request.best);
    if (arguments.given(5)) request.least_score = arguments.number(5);
    if (per_category) keep_leaning(request, arguments.text_or(8, "both"));
    request.min_documents = arguments.whole_or(6, 1);
    for (auto length = scope_.lengths.shortest; length <= scope_.lengths.longest; ++length) {
      request.indexes.push_back(&scope_.index(length));
    }

    const Combine how =
        per_category ? Combine::max : parse_choice(combine_names, arguments.text_or(7, "avg"));
    std::vector<std::vector<ScoredTerm>> winners;
    const auto hold = [&] {
      if (per_category_) {
        winners = category_top_k(scope_.corpus(), scope_.labels(), request, scope_.categories);
      } else {
        winners.push_back(overall_top_k(scope_.corpus(), scope_.labels(), request, how));
      }
    };
    with_threads(named != nullptr ? 0 : 1, hold);  // an SQL measure must run on this thread
    for (const std::vector<ScoredTerm>& list : winners) {
      std::vector<TermRef>& terms = lists_.emplace_back();
      for (const ScoredTerm& winner : list) terms.push_back(winner.term);
      if (wanted.in_term_order) sort_terms(scope_.corpus(), terms);
    }
  }

 private:
  bool next_term(TermRef& term, std::span<const std::uint32_t>& categories) override {
    for (; list_ < lists_.size() && at_ == lists_[list_].size(); at_ = 0) ++list_;
    if (list_ == lists_.size()) return false;
    term = lists_[list_][at_++];
    categories = scope_.categories;
    if (per_category_) categories = categories.subspan(list_, 1);
    return true;
  }

  bool per_category_;
  std::vector<std::vector<TermRef>> lists_;
  std::size_t list_ = 0;
  std::size_t at_ = 0;
};

std::unique_ptr<Cursor> open_vocabulary(TermScope given, const Wanted& wanted) {
  auto scope = std::make_shared<TermScope>(std::move(given));
  return batches_of_rows([scope, walk = TermWalk(*scope, wanted)](std::vector<Row>& rows) mutable {
    const std::optional<TermRef> term = walk.next();
    if (term) {
      rows.push_back({scope->corpus().term(term->stems()), std::ssize(term->stems()),
                      std::ssize(term->documents())});
    }
    return term.has_value();
  });
}

}  // namespace

void define_contingency_tables(Registry& registry) {
  const auto session = registry.session();
  registry.table({{"fs_vocabulary", {"analysis", "lengths", "fields"}, 0},
                  {"term", "length", "documents"},
                  [session](const Arguments& arguments, const Wanted& wanted) {
                    return open_vocabulary(TermScope(*session, arguments, wanted), wanted);
                  },
                  true});
  registry.table({{"fs_contingency", {"analysis", "lengths", "fields"}, 0},
                  count_columns,
                  [session](const Arguments& arguments, const Wanted& wanted) {
                    return std::make_unique<EveryTerm>(TermScope(*session, arguments, wanted),
                                                       wanted);
                  },
                  true});
  for (const bool per_category : {false, true}) {
    Signature signature{
        per_category ? "fs_category_contenders" : "fs_contenders",
        {"analysis", "lengths", "fields", "measure", "best", "cutoff", "min_documents"},
        0};
    signature.parameters.emplace_back(per_category ? "category" : "combine");
    if (per_category) signature.parameters.emplace_back("leans");
    registry.table({signature, count_columns,
                    [session, per_category](const Arguments& arguments, const Wanted& wanted) {
                      return std::make_unique<TopKCursor>(
                          *session, arguments,
                          per_category ? wanted.or_category_from(arguments, 7, *session) : wanted,
                          per_category);
                    },
                    !per_category});
  }
}

}  // namespace fstore
