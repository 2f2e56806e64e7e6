// fs_windows and fs_novelty.

#include "sql/functions.h"
#include "sql/term_scope.h"
#include "terms/novelty.h"
#include "terms/windows.h"

namespace fstore {

namespace {

std::unique_ptr<Cursor> open_windows(Session& session, const Arguments& arguments,
                                     const Wanted& wanted) {
  struct State {
    TermScope scope;
    Windows windows;
    WindowCounts counts{windows};
    std::vector<Indices> members = scope.labels().members();
    std::size_t next = 0;
  };
  NoveltySettings settings;
  settings.set_window(arguments.text_or(1, "5"));
  // TermScope parses argument 1, the width, as `lengths`. Any valid width is a valid length.
  const TermScope scope(session, arguments, wanted);
  const std::shared_ptr<State> state(
      new State{scope, Windows(scope.corpus(), scope.fields, settings.weights.size())});
  return batches_of_rows([state](std::vector<Row>& rows) {
    auto& [scope, windows, counts, members, next] = *state;
    if (next == scope.categories.size()) return false;
    const std::uint32_t category = scope.categories[next++];
    counts.count(members[category]);
    const auto whole = [](double count) { return static_cast<std::int64_t>(count); };
    for (const std::uint32_t window : counts.present()) {
      rows.push_back({scope.labels().categories[category], std::string(windows.spellings[window]),
                      whole(counts.inside(window)), whole(counts.all_inside()),
                      whole(counts.outside(window)), whole(counts.all_outside())});
    }
    return true;
  });
}

class NoveltyCursor : public Cursor {
 public:
  NoveltyCursor(Session& session, const Arguments& arguments, const Wanted& wanted)
      : scope_(session, arguments, wanted), unscored_(scope_.categories) {
    NoveltySettings settings{scope_.lengths, scope_.fields};
    settings.set_window(arguments.text_or(3, "5"));
    settings.most_selected = arguments.whole_or(4, settings.most_selected);
    if (arguments.given(5)) request_ = {arguments.whole_or(5, 0), false};
    settings.min_documents = arguments.whole_or(6, 1);
    if (wanted.selected) request_.best = 0;
    if (unscored_.empty() || scope_.lengths.shortest > scope_.lengths.longest) {
      unscored_ = {};
      return;
    }
    novelty_.emplace(*scope_.training, scope_.analysis, settings);
  }

  bool next() override {
    for (++at_; category_ == results_.size() || at_ >= results_[category_].size(); at_ = 0) {
      if (category_ < results_.size()) {
        ++category_;
        continue;
      }
      if (unscored_.empty()) return false;
      // Score categories in batches, since holding all terms of all of them takes too much memory.
      scored_ = unscored_.first(request_.best ? unscored_.size()
                                              : std::min<std::size_t>(unscored_.size(), 16));
      unscored_ = unscored_.subspan(scored_.size());
      results_ = novelty_->score(scored_, request_);
      category_ = 0;
    }
    return true;
  }

  void column(int index, Result result) override {
    const NovelTerm& row = results_[category_][at_];
    if (index == 0) return result.text(scope_.labels().categories[scored_[category_]]);
    if (index == 1) return result.text(scope_.corpus().term(row.term.stems()));
    if (index < 4) return result.real(index == 2 ? row.score : row.cutoff);
    const std::size_t wholes[] = {row.term.index->length(), row.documents, row.occurrences,
                                  row.inside, row.selected};
    result.integer(wholes[index - 4]);
  }

 private:
  TermScope scope_;
  NoveltyRequest request_;
  std::optional<Novelty> novelty_;
  std::span<const std::uint32_t> unscored_;
  std::span<const std::uint32_t> scored_;
  std::vector<std::vector<NovelTerm>> results_;
  std::size_t category_ = 0;
  std::size_t at_ = 0;
};

}  // namespace

void define_novelty_tables(Registry& registry) {
  const auto session = registry.session();
  registry.table({{"fs_windows", {"analysis", "width", "fields"}, 0},
                  {"category", "characters", "ci", "c", "bi", "b"},
                  [session](const Arguments& arguments, const Wanted& wanted) {
                    return open_windows(*session, arguments, wanted);
                  }});
  registry.table(
      {{"fs_novelty",
        {"analysis", "lengths", "fields", "weights", "most", "best", "min_documents", "category"},
        0},
       {"category", "term", "score", "cutoff", "length", "documents", "occurrences", "inside",
        "selected"},
       [session](const Arguments& arguments, const Wanted& wanted) {
         return std::make_unique<NoveltyCursor>(*session, arguments,
                                                wanted.or_category_from(arguments, 7, *session));
       }});
}

}  // namespace fstore
