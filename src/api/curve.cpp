#include "api/curve.h"

#include "api/catalog.h"
#include "api/refit_options.h"
#include "api/train.h"
#include "evaluate/folds.h"
#include "store/curves.h"
#include "store/models.h"
#include "store/slices.h"

namespace fstore {

namespace {

void note_curve_verdict(const std::vector<CurvePoint>& points, std::size_t scored) {
  const CurvePoint& last = points.back();
  if (!last.gain) return note("there are too few training documents for a curve; label more");
  const CurvePoint& half = points[points.size() - 2];
  std::string verdict = fmt::format("{} cannot tell whether more labels would help",
                                    counted(scored, "scored document"));
  if (last.gain->trend() == CurveTrend::rising)
    verdict = "more labels are worth getting, though the next doubling will probably add less";
  if (last.gain->trend() == CurveTrend::flat)
    verdict = "more labels of the same kind will add little; fstore audit looks for wrong ones";
  note("going from {} to {} changed micro-F1 by {:+.3f} and macro-F1 by {:+.3f}; {}",
       with_commas(half.documents), counted(last.documents, "training document"),
       last.micro_f1 - half.micro_f1, last.macro_f1 - half.macro_f1, verdict);
}

}  // namespace

OptionList CurveOptions::options() {
  return {
      text_option("model", "NAME",
                  "Use this model's options; by default those of 'default', if there is one",
                  model),
      number_option("points", "N", "How many sizes to fit, each half of the next", points, 2, 20),
      number_option("repeats", "N", "How many samples of each size to take the median of", repeats,
                    1, 100),
      seed_option(seed)};
}

std::vector<CurvePoint> curve(Store& store, const CurveOptions& options) {
  const std::string name = model_named(store.db(), options.model.value_or("default"));
  const bool is_stored = options.model || has_run(store.db(), model_kind, name);
  const ModelRun run = is_stored ? options_to_refit(store.db(), name) : ModelRun();
  const InSlice scope(store, run.slice);
  std::shared_ptr<Dataset> training = store.session().training();
  std::shared_ptr<Dataset> scored = store.session().split("test");
  require_two_categories(*training);
  std::string_view basis = "test";
  if (scored->labels.categories.empty()) {
    const std::vector<Fold> folds = make_folds(*training, 5, options.seed);
    if (folds.size() < 5) fail("there are too few distinct training texts for a curve; label more");
    scored = subset(training, folds[0].held_out);
    training = subset(training, folds[0].kept);
    basis = "held-out";
    note("there is no labelled test split, so a fifth of the training documents is held out");
  }
  std::vector<CurvePoint> points = learning_curve(run.recipe, training, scored, fold_catalog(store),
                                                  options.points, options.repeats, options.seed);
  note_curve_verdict(points, scored->rows());

  if (!store.try_writing()) {
    note("the store cannot be written just now, so it will not keep this curve");
    store.work_on_copy();
  }
  save_curve(store.db(), points, is_stored ? std::optional(name) : std::nullopt, basis);
  store.commit();
  return points;
}

}  // namespace fstore
