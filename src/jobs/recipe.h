#pragma once

#include "jobs/block_specs.h"
#include "jobs/verb.h"
#include "model/training.h"
#include "store/runs.h"

namespace fstore {

namespace option {
constexpr Flag features{
    "features", "SET,SET=W",
    "Use these feature sets, each a block of weight 1 or W, instead of all terms"};
constexpr Flag weighting{"weighting", "tfidf|ltc|binary|counts|idf",
                         "How counts become values; by default the learner's own"};
constexpr Flag extra_features{"extra-features", "VIEW",
                              "Add the features of a view of (document_id, feature, value)"};
constexpr Flag assign{"assign", "fitted|natural|proportional",
                      "How scores become labels: cuts fitted on held-out documents, the learner's "
                      "own cut, or each category's share of a batch",
                      "fitted"};
}  // namespace option

/// The options that decide a model.
const FlagList& recipe_options();

/// With every default written out. Throws if an option belongs to another learner.
Options complete_recipe(Session& session, const Options& options);

/// Whether the labels that such a model gives depend on a fit to held-out documents.
bool labels_need_holdout(const Options& options);

/// From completed options. Adds what it uses to `inputs`.
Recipe make_recipe(Session& session, const Options& options, std::vector<RunInput>& inputs);

}  // namespace fstore
