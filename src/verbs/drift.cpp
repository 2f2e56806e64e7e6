#include "api/drift.h"

#include <cmath>

#include "verbs/verb.h"

namespace fstore {

namespace {

struct DriftListOptions : DriftOptions {
  bool per_category = false;
  bool groups = false;

  OptionList options() {
    return OptionList{
               flag_option("per-category", "Give each category's share", per_category),
               flag_option("groups", "Give the groups of texts that fit no category", groups)} +
           DriftOptions::options();
  }
};

/// The categories that moved come first, and then the largest changes.
void send_drift_shares(std::vector<CategoryShare> shares, RowSink& rows) {
  std::ranges::stable_sort(shares, std::greater(), [](const CategoryShare& share) {
    return std::pair(share.moved(), std::abs(share.batch - share.training));
  });
  rows.begin({"category", "training_share", "batch_share", "change", "p", "moved"});
  for (const CategoryShare& share : shares) {
    rows.add({share.category, share.training, share.batch, share.batch - share.training, share.p,
              std::int64_t{share.moved()}});
  }
}

std::vector<std::string> examples_among(const std::vector<GroupMember>& members) {
  std::vector<std::string> examples;
  for (const GroupMember& member : members) {
    if (member.example) examples.push_back(*member.example);
  }
  return examples;
}

void send_drift_groups(const DriftCheck& check, RowSink& rows) {
  rows.begin({"group_number", "texts", "share", "phrases", "nearest", "p", "examples"});
  for (std::int64_t i = 0; i < std::ssize(check.groups); ++i) {
    const DriftGroup& group = check.groups[i];
    rows.add({i + 1, std::ssize(group.rows), ratio(group.rows.size(), check.texts), group.phrases,
              group.nearest, group.p, examples_among(check.members[i])});
  }
}

void send_drift_summary(const DriftCheck& check, RowSink& rows) {
  constexpr std::size_t most_shares = 10;
  const auto add = [&](const std::string& name, const std::string& value) {
    rows.add({name, value});
  };
  rows.begin({"model", check.model});
  add("verdict", check.summary());
  add("texts", fmt::format("{}, of which {} distinct and new", with_commas(check.texts),
                           with_commas(check.new_texts)));
  add("accuracy", fmt::format("expect {:.2f}, where {:.2f} is usual", check.expected_accuracy,
                              check.usual_accuracy));
  if (!check.groups.empty())
    add("", fmt::format("or {:.2f} if the groups belong to known categories after all",
                        check.accuracy_if_groups_fit));
  for (std::size_t i = 0; i < check.groups.size(); ++i) {
    const DriftGroup& group = check.groups[i];
    add(fmt::format("group {}", i + 1),
        fmt::format("{}: {} (nearest to '{}')", counted(group.rows.size(), "text"),
                    join(group.phrases, ", "), group.nearest));
    for (const std::string& example : examples_among(check.members[i])) add("", "  " + example);
  }
  std::vector<CategoryShare> moved = check.shares;
  std::erase_if(moved, [](const CategoryShare& share) { return !share.moved(); });
  std::ranges::stable_sort(moved, std::greater(), [](const CategoryShare& share) {
    return std::abs(share.batch - share.training);
  });
  if (moved.empty()) add("shares", "no category's share moved beyond chance");
  for (std::size_t i = 0; i < std::min(moved.size(), most_shares); ++i) {
    add(i == 0 ? "shares" : "", fmt::format("'{}' from {:.1f}% to {:.1f}%", moved[i].category,
                                            100 * moved[i].training, 100 * moved[i].batch));
  }
  if (moved.size() > most_shares)
    add("", fmt::format("and {} more; see --per-category", moved.size() - most_shares));
  if (check.moved.alarming)
    add("", "read some texts of a category that grew: a new topic can hide in one");
}

void run_drift(Invocation& call, const DriftListOptions& options) {
  if (options.per_category && options.groups) fail("pass only one of --per-category and --groups");
  const DriftCheck check = check_drift(call.store, call.arguments, options);
  call.found_drift = check.found();
  call.figure = {.y = "usual_accuracy+expected_accuracy"};
  if (options.per_category) call.figure = {.y = "training_share+batch_share"};
  if (options.groups) call.figure = {.x = "phrases", .y = "texts"};
  if (options.per_category) return send_drift_shares(check.shares, call.rows);
  if (options.groups) return send_drift_groups(check, call.rows);
  if (call.for_reading) return send_drift_summary(check, call.rows);
  drift_figures(check).send_to(call.rows);
}

}  // namespace

std::vector<Verb> drift_verbs() {
  return {make_verb(run_drift,
                    {"drift",
                     "Test whether new texts differ from the training data, and find new topics",
                     "fstore drift news.db today.csv",
                     {{"PATH", "Files as for predict, which need no labels", false, true}}})};
}

}  // namespace fstore
