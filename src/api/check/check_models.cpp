// Checks models by their checksums, and saved predictions by scoring the documents again.

#include <charconv>
#include <cmath>

#include "api/check/check_parts.h"
#include "api/train.h"
#include "base/strings.h"
#include "store/models.h"
#include "store/packed.h"
#include "store/predictions.h"
#include "store/runs.h"

namespace fstore {

namespace {

/// Throws if a chunk is missing or altered, or the model was trained with an incompatible ICU.
std::shared_ptr<Model> load_whole(Connection& db, std::int64_t id) {
  std::shared_ptr<Model> model = load_model(db, id);
  model->parts().fetch_all();
  for (const Vocabulary::Source& source : model->vocabulary().sources()) {
    if (source.analysis == source.analysis.with_local_fingerprint()) continue;
    fail("the model was trained with a version of ICU that gives other terms than the one here");
  }
  return model;
}

bool has_its_categories(Connection& db, std::int64_t id, const Model& model) {
  Statement rows = db.query(
      "SELECT position, category FROM model_categories WHERE model_id = ? ORDER BY position", id);
  for (std::int64_t i = 0; i < std::ssize(model.categories()); ++i) {
    if (!rows.next() || rows.integer(0) != i || rows.text(1) != model.categories()[i]) return false;
  }
  return !rows.next();
}

std::shared_ptr<Dataset> predicted_documents(Store& store, std::int64_t model_id) {
  return store.session().documents_where(fmt::format(
      "id IN (SELECT document_id FROM packed_predictions WHERE model_id = {})", model_id));
}

/// Another machine's logarithms may differ in their last bit.
constexpr double tolerance = 1e-5;

/// Assigned labels can depend on the batch, and features from a view can depend on any table.
/// Neither can be recomputed reliably, so they are checked by the checksum only.
std::vector<std::int64_t> wrong_predictions(Store& store, std::int64_t id, const Model& model) {
  const std::shared_ptr<Dataset> documents = predicted_documents(store, id);
  const bool can_score = documents->rows() != 0 && model.view().empty();
  const Scores scores = can_score ? model.score(*documents) : Scores();
  Statement row = store.db().query(
      "SELECT assigned, scores, checksum, best, probability FROM packed_predictions WHERE model_id "
      "= ? AND document_id = ?");
  std::vector<std::int64_t> wrong;
  for (std::size_t i = 0; i < documents->rows(); ++i) {
    const std::int64_t document = documents->ids[i];
    bool right = row.with(id, document).next() &&
                 row.integer(2) == prediction_checksum(document, row.integer(3), row.real(4),
                                                       row.text(0), row.text(1));
    if (right && can_score) {
      const Verdict best = model.decision().verdicts(scores, i, 1)[0];
      right = holds_scores(row.text(1), scores[i]) && row.integer(3) == best.category &&
              std::abs(row.real(4) - best.probability) <= 10 * tolerance;
    }
    if (!right) wrong.push_back(document);
  }
  return wrong;
}

void rebuild_model(Store& store, const StoredModel& stored, const Model& model) {
  Connection& db = store.db();
  save_categories(db, stored.id, model);
  if (wrong_predictions(store, stored.id, model).empty()) return;
  const std::shared_ptr<Dataset> documents = predicted_documents(store, stored.id);
  const Scores scores = model.score(*documents);
  save_predictions(
      db, stored.id, model, documents->ids, scores,
      assign_labels(model, options_of<ModelRun>(db, model_kind, stored.name).recipe.assign,
                    scores));
}

}  // namespace

bool holds_scores(std::string_view json, std::span<const double> scores) {
  if (json.size() < 2) return false;
  const auto numbers = split(json.substr(1, json.size() - 2), ",");
  return std::ranges::equal(numbers, scores, [](std::string_view digits, double score) {
    std::int64_t units = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), units);
    return std::abs(units / score_units - score) <= tolerance * (1 + std::abs(score));
  });
}

void check_models(Store& store, Findings& findings) {
  Connection& db = store.db();
  for (const StoredModel& stored : models_with_weights(db)) {
    const std::string part = fmt::format("model '{}'", stored.name);
    std::shared_ptr<Model> model;
    findings.examine(part, "train it again, or remove it",
                     [&] { model = load_whole(db, stored.id); });
    if (!model) continue;
    if (!has_its_categories(db, stored.id, *model))
      findings.add({part, "its rows in model_categories are altered"});
    findings.examine(part + ", predictions", Damage().remedy, [&] {
      findings.add_documents(part, "stored prediction is not the model's",
                             wrong_predictions(store, stored.id, *model));
    });
  }
}

void rebuild_models(Store& store) {
  for (const StoredModel& stored : models_with_weights(store.db())) {
    // A damaged model cannot be repaired. The check after the rebuild reports it.
    Findings().examine("", "",
                       [&] { rebuild_model(store, stored, *load_whole(store.db(), stored.id)); });
  }
}

}  // namespace fstore
