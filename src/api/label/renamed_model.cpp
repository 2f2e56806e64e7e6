#include "api/label/renamed_model.h"

#include <algorithm>
#include <limits>
#include <set>

#include "store/models.h"
#include "store/renames.h"
#include "store/slices.h"

namespace fstore {

std::optional<std::vector<std::string>> renamed_categories(Connection& db,
                                                           const std::string& model) {
  const std::string meant = model_named(db, model);
  if (slice_of(db, model_kind, meant).target) return std::nullopt;  // its categories are not labels
  const std::vector<std::string> learnt = stored_categories(db, meant);
  std::vector<std::string> names = learnt;
  const std::vector<RenameStep> steps = rename_steps(db, run_of(db, model_kind, meant).id);
  for (std::string& name : names) name = names_after(steps, name)[0];
  if (names == learnt) return std::nullopt;
  return names;
}

Evaluation after_renames(Connection& db, const std::string& model, Evaluation evaluation) {
  const auto present = renamed_categories(db, model);
  if (!present) return evaluation;
  const std::vector<std::string>& names = *present;
  note("the model '{}' is scored with its categories renamed and merged as they are now", model);

  const std::set<std::string> distinct(names.begin(), names.end());
  const std::vector<std::string> categories(distinct.begin(), distinct.end());
  Indices positions;
  positions.reserve(names.size());
  for (const std::string& name : names)
    positions.push_back(std::ranges::lower_bound(categories, name) - categories.begin());

  Evaluation renamed{evaluation.split, evaluation.basis};
  renamed.scores =
      Scores(evaluation.documents, categories.size(), std::numeric_limits<double>::lowest());
  for (std::size_t row = 0; row < evaluation.documents; ++row) {
    for (std::size_t column = 0; column < positions.size(); ++column) {
      double& score = renamed.scores[row][positions[column]];
      score = std::max(score, evaluation.scores[row][column]);
    }
    Indices assigned;
    for (const std::uint32_t label : evaluation.assigned[row]) {
      if (std::ranges::count(assigned, positions[label]) == 0) assigned.push_back(positions[label]);
    }
    renamed.assigned.add_row(assigned);
  }
  Dataset scored;
  scored.ids = evaluation.ids;
  scored.text_hashes = evaluation.text_hashes;
  std::vector<std::string> used = evaluation.truth.used_categories();
  std::ranges::sort(used);
  scored.labels = evaluation.truth.restricted_to(std::move(used));
  renamed.measure(scored, categories);
  renamed.data_digest = evaluation.data_digest;
  return renamed;
}

}  // namespace fstore
