#pragma once

#include "api/train.h"
#include "evaluate/significance.h"

namespace fstore {

struct EvaluateOptions {
  std::string model = "default";
  std::optional<std::string> split;  // `test` if unset
  bool per_category = false;
  bool confusions = false;
  std::optional<std::size_t> folds;
  Slice slice;                       // each field that is set replaces the model's own
  std::optional<std::string> group;  // for `evaluate_groups`
  std::size_t repeats = 1;
  bool per_fold = false;

  OptionList options();

  /// The split name under which the metrics are stored.
  std::string stored_split() const;
};

/// Evaluates a stored model on a split, or cross-validates its recipe, and saves the metrics if
/// possible. Returns the stored metrics if the model has no weights or was fitted on every split.
Evaluation evaluate(Store& store, EvaluateOptions options = {});

/// The labels that a document should have been given, and those that it should not have been.
struct LabelErrors {
  Indices missed;
  Indices wrong;  // best first
};

LabelErrors label_errors(const Evaluation& evaluation, std::size_t row);

/// How often `predicted` was assigned instead of `category`. Either may be absent.
struct Confusion {
  std::optional<std::string> category;
  std::optional<std::string> predicted;
  std::int64_t documents;
  Indices rows;  // of those documents in the evaluation
};

/// Sorted by count, descending.
std::vector<Confusion> confusions_of(const Evaluation& evaluation);

struct CompareOptions {
  std::string split = "test";
  std::uint32_t seed = 0;
  std::optional<std::size_t> folds;
  std::size_t repeats = 1;

  OptionList options();
};

struct Comparison {
  std::string metric;
  double a;
  double b;
  std::string test;  // the name of the one-tailed test that b is higher
  std::optional<double> t;
  std::optional<double> p;
  std::optional<Interval> interval;  // of b - a
};

std::vector<Comparison> compare(Store& store, const std::string& a, const std::string& b,
                                const CompareOptions& options = {});

/// Evaluates a stored model on a split. Warns if it is stale or was trained on these documents.
Evaluation score_stored_model(Store& store, const std::string& name, const std::string& split);

/// Scores a split of the slice in force. Throws if the split has no label.
Evaluation evaluate_split(Store& store, const Model& model, Assign assign,
                          const std::string& split);

/// The documents that are in both models' slices. Throws unless the models have the same target.
Slice common_slice(Connection& db, const std::string& a, const std::string& b);

/// Saves, if possible, a model's figures on a slice other than its own. It does not commit.
void keep_slice_figures(Store& store, const std::string& model, const Slice& slice,
                        const Evaluation& evaluation);

/// Call this before replacing figures with different ones. If they were not marked stale, something
/// changed unnoticed, such as extra features, and all of the model's figures are marked.
void mark_unnoticed_change(Connection& db, const std::string& model, const Evaluation& evaluation);

/// Figures that rest on fewer documents than this say little.
constexpr std::size_t few_documents = 20;

/// Warns of labels that the model cannot predict, and of metrics based on few documents.
void note_caveats(const Evaluation& evaluation);

}  // namespace fstore
