#include "model/training.h"

#include "base/error.h"
#include "base/numbers.h"
#include "learn/name_examples.h"
#include "learn/per_category.h"
#include "learn/rare_categories.h"
#include "learn/specificity.h"
#include "model/encoder_choice.h"
#include "model/fit_meaning.h"
#include "model/held_out.h"
#include "model/too_little_data.h"

namespace fstore {

namespace {

/// The columns that each category's classifier may use. Returns nullopt unless the plan has terms
/// selected for two or more categories. All other columns are shared by every category.
std::optional<CategoryColumns> category_columns(const FeaturePlan& plan,
                                                const Vocabulary& vocabulary,
                                                const std::vector<std::string>& categories) {
  std::map<std::string, std::vector<std::uint32_t>> own;
  std::vector<bool> shared(vocabulary.size(), true);
  std::vector<std::uint32_t> universal;
  for (std::size_t block = 0; block < plan.blocks.size(); ++block) {
    if (!plan.blocks[block].selection) continue;
    for (const SelectedTerm& term : *plan.blocks[block].selection) {
      const std::uint32_t feature = vocabulary.find(block, term);
      if (feature == not_found) continue;
      (term.category ? own[*term.category] : universal).push_back(feature);
      shared[feature] = false;
    }
  }
  if (own.size() < 2) return std::nullopt;
  CategoryColumns columns{{}, std::move(universal)};
  for (const std::string& category : categories) columns.own.add_row(own[category]);
  for (std::uint32_t feature = 0; feature < shared.size(); ++feature) {
    if (shared[feature]) columns.shared.push_back(feature);
  }
  return columns;
}

/// This happens with a small feature set, where having none of the features is evidence too.
bool featureless_rows_are_common(const SparseMatrix& matrix) {
  std::size_t featureless = 0;
  for (std::size_t row = 0; row < matrix.rows(); ++row) featureless += matrix[row].empty() ? 1 : 0;
  return featureless >= std::max<std::size_t>(10, matrix.rows() / 20);
}

/// Caches the view's rows, which may be slow to read. The vocabulary and the matrix both need them.
std::shared_ptr<Dataset> with_view_loaded(const std::shared_ptr<Dataset>& documents,
                                          const std::string& view) {
  auto copy = std::make_shared<Dataset>(*documents);
  copy->load_extras = [documents, extras = documents->load_extras(view)](const std::string&) {
    return extras;
  };
  return copy;
}

void require_an_example_of_each(const Labels& labels) {
  const std::vector<std::uint32_t> sizes = labels.sizes();
  const auto empty = std::ranges::find(sizes, 0);
  if (empty == sizes.end()) return;
  throw TooLittleData(fmt::format(
      "the category '{}' has no labelled document; to learn it from its name, use the default "
      "learner, and give a description if the name is a number",
      labels.categories[empty - sizes.begin()]));
}

Parts describe_training(const Dataset& training) {
  Parts parts;
  Ragged<char> names;
  for (const std::string& category : training.labels.categories) names.add_row(category);
  parts.put_ragged("categories", std::move(names));
  std::vector<double> shares;
  for (const double size : training.labels.sizes()) shares.push_back(ratio(size, training.rows()));
  parts.put("shares", std::move(shares));
  parts.put("documents", training.ids);
  return parts;
}

}  // namespace

bool has_two_classes(const Labels& labels) {
  return labels.categories.size() > (labels.single() ? 1 : 0);
}

void require_two_categories(const Dataset& training) {
  const Labels& labels = training.labels;
  if (labels.categories.empty())
    fail("there are no labelled training documents; label some, or list the categories' names");
  if (labels.categories.size() == 1 && labels.rows() == 0)
    fail("only '{}' is listed; a classifier needs two categories or more", labels.categories[0]);
  if (labels.categories.size() == 1 && labels.single()) {
    fail("every training document is labelled '{}'; a classifier needs two categories or more",
         labels.categories[0]);
  }
}

Trained train_model(const Recipe& recipe, const std::shared_ptr<Dataset>& labelled,
                    const Catalog& catalog, Probabilities probabilities) {
  const std::shared_ptr<Dataset> training = recipe.categories.added_to(labelled);
  require_two_categories(*training);
  const FeaturePlan plan = plan_features(recipe, training, catalog);
  const SvmOptions linear = linear_options(recipe.learner);
  std::unique_ptr<Learner> learner = make_learner(recipe.learner, recipe.seed);

  const std::optional<Embedder> embedder = choose_embedder(recipe, training, catalog);
  const NameExamples names =
      name_examples(training->labels, recipe.categories.spelt_as(training->labels.categories));
  std::shared_ptr<Dataset> examples = with_name_examples(
      training, names, plan.blocks.empty() ? 0 : linear.name_examples.value_or(0));
  require_an_example_of_each(examples->labels);
  if (!plan.extra_view.empty()) examples = with_view_loaded(examples, plan.extra_view);
  const Parts vocabulary_parts = fit_vocabulary(plan, *examples);
  const Vocabulary vocabulary(vocabulary_parts);
  if (vocabulary.size() == 0) {
    throw TooLittleData(fmt::format(
        "no feature occurs in {} or more training documents; add documents, or allow rarer terms",
        plan.min_documents));
  }

  const auto columns = category_columns(plan, vocabulary, training->labels.categories);
  if (columns) learner = make_per_category(std::move(learner), *columns);

  std::vector<float> familiarities;
  const Examples vectors{vectorize(vocabulary, *examples, &familiarities), examples->labels};
  HeldOutFit fit =
      probabilities == Probabilities::calibrated || embedder || recipe.labels_need_holdout()
          ? fit_with_folds(*learner, vectors, *training, plan, recipe.seed)
          : HeldOutFit{learner->fit(vectors), {}, Scores(0, training->labels.categories.size())};
  fit.scores.familiarities =
      familiarities_as_if_new(plan, vocabulary, vectors.matrix, fit.rows, familiarities);

  Parts parts = describe_training(*training);
  parts.put_text(
      "options",
      to_json(format_options(ModelOptions{recipe.learner, recipe.seed, recipe.abstention})));
  if (columns) parts.put_text("per_category", "");
  if (featureless_rows_are_common(vectors.matrix)) parts.put_text("learnt_from_featureless", "");
  parts.put_all("vocabulary", vocabulary_parts);
  parts.put_all("classifier", fit.classifier);
  if (embedder) {
    const std::shared_ptr<Dataset> unlabelled = unlabelled_sample(*training, catalog.unlabelled);
    parts.put_all("meaning",
                  fit_meaning(*embedder, *training, names, *unlabelled, recipe.seed, fit));
    // Even if they got no weight, they took part in deciding the weights.
    parts.put("unlabelled", unlabelled->ids);
  }
  if (!fit.scores.familiarities.empty()) {
    fit_specificity(vectors.matrix, vocabulary.groups()[0].ngrams.size(), examples->labels,
                    fit.rows, parts);
  }
  const Labels truth = training->labels.select(fit.rows);
  const bool shifted = recipe.assign == Assign::fitted && training->labels.single();
  parts.put_all("adjustment",
                fit_adjustment(linear.adjustment, fit.scores, truth,
                               shifted ? rarities(training->labels) : std::vector<double>()));
  parts.put_all("decision", fit_decision(fit.scores, truth, training->labels,
                                         traits_of(recipe.learner).natural_threshold,
                                         recipe.assign != Assign::natural));
  return {std::make_shared<Model>(std::move(parts), embedder), std::move(fit.rows),
          std::move(fit.scores)};
}

}  // namespace fstore
