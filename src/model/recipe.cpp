#include "model/recipe.h"

#include <set>

#include "model/default_blocks.h"

namespace fstore {

namespace {

constexpr Choice<Weighting> weightings[] = {{"tfidf", Weighting::tfidf},
                                            {"ltc", Weighting::ltc},
                                            {"binary", Weighting::binary},
                                            {"counts", Weighting::counts},
                                            {"idf", Weighting::idf}};

constexpr Choice<Assign> assignments[] = {{"fitted", Assign::fitted},
                                          {"natural", Assign::natural},
                                          {"proportional", Assign::proportional}};

}  // namespace

OptionList Recipe::options() {
  return learner_options(learner) +
         OptionList{
             make_option(
                 "features", "SET,SET=W",
                 "Use these feature sets, each a block of weight 1 or W, instead of all terms",
                 features, parse_feature_sets, format_feature_sets),
             make_option("blocks", "BLOCKS",
                         "Blocks of terms, each as in title,text:2=0.5, with spaces between; see "
                         "docs/tuning.md",
                         blocks, parse_blocks, format_blocks),
             analysis_name_option(analysis),
             choice_option("weighting", "How counts become values; by default the learner's own",
                           weighting, weightings),
             min_documents_option(min_documents),
             text_option("extra-features", "VIEW",
                         "Add the features of a view of (document_id, feature, value)",
                         extra_features),
             text_option(
                 "matrix", "VIEW",
                 "Learn from a view of (document_id, feature, value) alone, with its values "
                 "as they are",
                 matrix),
             text_option("encoder", "NAME",
                         "Also learn from a pretrained encoder: english, multilingual, a model of "
                         "the hub, or its folder",
                         encoder),
             text_option("vectors", "VIEW",
                         "Also learn from your own vectors, in a view of (document_id, vector)",
                         vectors),
             categories.option(),
             choice_option("assign",
                           "How scores become labels: thresholds fitted on held-out documents, the "
                           "learner's own threshold, or each category's share of a batch",
                           assign, assignments),
             seed_option(seed)} +
         abstention.options();
}

bool Recipe::labels_need_holdout() const {
  return assign == Assign::fitted || abstention.any() || linear_options(learner).adjustment.any();
}

Recipe completed(Recipe recipe, Dataset& training, const Catalog& catalog) {
  recipe.learner = completed(recipe.learner);
  if (recipe.abstention.any() && recipe.assign == Assign::proportional)
    throw OptionError("assign",
                      "proportional cannot be combined with a precision or a minimum probability");
  // A fold may lack a label, and must still spell its category as the others do.
  recipe.categories = {recipe.categories.spelt_as(training.labels.categories)};
  if (!recipe.encoder.empty() && !recipe.vectors.empty())
    throw OptionError("vectors", "cannot be combined with an encoder");
  if ((!recipe.encoder.empty() || !recipe.vectors.empty() || catalog.embedder) &&
      (!std::holds_alternative<SvmOptions>(recipe.learner) || !recipe.matrix.empty())) {
    throw OptionError(recipe.vectors.empty() ? "encoder" : "vectors",
                      "needs the default learner, and cannot be combined with a matrix");
  }
  if (!recipe.matrix.empty()) {
    if (recipe.features || recipe.blocks || recipe.weighting || recipe.min_documents ||
        !recipe.extra_features.empty()) {
      fail("a matrix gives the only features, so options that choose or weight terms do not apply");
    }
    return recipe;
  }
  if (!recipe.weighting) recipe.weighting = traits_of(recipe.learner).weighting;
  // In a small collection, most of the discriminative words occur only once.
  std::set<std::uint64_t> texts;
  for (std::size_t row = 0; row < training.rows() && texts.size() < 100; ++row)
    texts.insert(training.text_hashes[row]);
  if (!recipe.min_documents) recipe.min_documents = texts.size() < 100 ? 1 : 2;
  if (!recipe.blocks && !recipe.features)
    recipe.blocks = default_blocks(recipe, catalog.analysis(recipe.analysis), training);
  return recipe;
}

FeaturePlan plan_features(const Recipe& recipe, const std::shared_ptr<Dataset>& training,
                          const Catalog& catalog) {
  if (!recipe.matrix.empty()) return {{}, Weighting::counts, 1, recipe.matrix, true};
  FeaturePlan plan{
      {}, recipe.weighting.value(), recipe.min_documents.value(), recipe.extra_features};
  for (const BlockSpec& spec : recipe.blocks.value_or(std::vector<BlockSpec>())) {
    if (std::holds_alternative<RulesOptions>(recipe.learner) &&
        (spec.variant != BlockSpec::Variant::none || spec.spread != Spread())) {
      fail(
          "rules are made of terms that the view occurrences has; leave +, ^ and ~ out of the "
          "blocks");
    }
    const std::string& name = spec.analysis.empty() ? recipe.analysis : spec.analysis;
    plan.blocks.push_back(spec.resolved(name, catalog.analysis(name)));
  }
  for (const FeatureSetSpec& set : recipe.features.value_or(std::vector<FeatureSetSpec>()))
    plan.blocks.emplace_back(catalog.feature_set(set.name, training)).weight = set.weight;
  return plan;
}

}  // namespace fstore
