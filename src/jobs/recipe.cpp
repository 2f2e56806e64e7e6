#include "jobs/recipe.h"

#include <algorithm>

#include "base/strings.h"
#include "jobs/analysis.h"
#include "jobs/feature_sets.h"
#include "learn/learners.h"

namespace fstore {

namespace {

const FlagList& shared_options() {
  static const FlagList list{option::learner,        option::features,  option::blocks,
                             option::analysis,       option::weighting, option::min_documents,
                             option::extra_features, option::assign,    option::seed};
  return list;
}

}  // namespace

const FlagList& recipe_options() {
  static const FlagList list = shared_options() + all_learner_options();
  return list;
}

Options complete_recipe(Session& session, const Options& options) {
  const LearnerKind& kind = learner_kind(options);
  for (const Flag& option : all_learner_options()) {
    if (options.has(option) && std::ranges::count(kind.options(), option.name, &Flag::name) == 0) {
      fail("--{} is not an option of --learner {}", option.name, options.text(option::learner));
    }
  }
  Options completed = options.completed(shared_options() + kind.options());
  if (kind.complete != nullptr) completed = kind.complete(completed);
  if (!options.has(option::weighting))
    completed.set(option::weighting, std::string(kind.weighting));
  if (!options.has(option::min_documents)) {
    // Among few documents, most of the telling words occur once.
    completed.set(option::min_documents, session.training()->rows() < 100 ? "1" : "2");
  }
  if (!options.has(option::blocks) && !options.has(option::features)) {
    const StoredAnalysis used = session.analysis(options.text(option::analysis));
    const bool by_character = used.analysis.tokens != Tokens::chars &&
                              options.text(option::learner) != "rules" &&
                              session.training()->corpus(used.analysis).is_ideographic();
    completed.set(option::blocks, default_blocks(used.analysis, session.training()->rows()) +
                                      (by_character ? ideograph_blocks(used.name) : ""));
  }
  return completed;
}

bool labels_need_holdout(const Options& options) {
  return options.text(option::assign) == "fitted" || wants_adjustment(options);
}

Recipe make_recipe(Session& session, const Options& options, std::vector<RunInput>& inputs) {
  Recipe recipe;
  recipe.learner =
      options.only(learner_kind(options).options() + FlagList{option::learner, option::seed});
  recipe.fit_thresholds = options.choice(option::assign) != 1;
  FeaturePlan& plan = recipe.features;
  plan.weighting = static_cast<Weighting>(options.choice(option::weighting));
  plan.min_documents = options.integer(option::min_documents, 1, 2'000'000'000);
  plan.extra_view = options.text(option::extra_features);
  if (!plan.extra_view.empty()) inputs.push_back({"view", plan.extra_view});

  const std::string blocks = options.text(option::blocks);
  for (const std::string_view spec : split(blocks, " ")) {
    if (!spec.empty())
      plan.blocks.push_back(parse_block(session, spec, options.text(option::analysis)));
  }
  const std::string sets = options.text(option::features);
  for (std::string_view item : split(sets, ",")) {
    if (trim(item).empty()) continue;
    const float weight = take_weight(item, option::features);
    const std::string name(trim(item));
    const FeatureSet set = load_feature_set(session, name);
    plan.blocks.push_back({set.analysis.name, set.analysis.analysis, weight});
    plan.blocks.back().selection.emplace(set.terms.begin(), set.terms.end());
    inputs.push_back({feature_set_kind.noun, name});
  }
  for (const Block& block : plan.blocks) {
    const std::string stored = block.analysis_name.substr(0, block.analysis_name.find('+'));
    if (options.text(option::learner) == "rules" &&
        (stored != block.analysis_name || block.spread != Spread())) {
      fail(
          "rules are made of terms that the view occurrences has; "
          "leave +, ^ and ~ out of --blocks");
    }
    inputs.push_back({analysis_kind.noun, stored});
  }
  return recipe;
}

}  // namespace fstore
