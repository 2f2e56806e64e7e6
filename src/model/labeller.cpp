#include "model/labeller.h"

#include <algorithm>

#include "base/monitor.h"
#include "base/strings.h"

namespace fstore {

OptionList LabelOptions::options() {
  return {
      number_option("top", "K", "Give the K best labels, assigned or not", top, 1, 1e6),
      number_option("min-probability", "P", "Give no label that is less likely than this",
                    min_probability, 0, 1),
      number_option("precision", "P",
                    "Give only labels that are sure enough for this precision in their category",
                    precision, 0, 1),
      flag_option("proportional", "Give each category its training share of these documents",
                  proportional)};
}

Labeller::Labeller(const Model& model, const LabelOptions& options)
    : model_(model), options_(options) {
  if (options.precision && !model.decision().can_reach(*options.precision))
    note("the model never reached that precision on held-out documents, so it gives no label");
}

std::vector<Prediction> Labeller::label(const Scores& scores) const {
  const bool by_shares = options_.proportional;
  const Ragged<std::uint32_t> shares =
      by_shares ? assign_proportionally(scores, model_.shares()) : Ragged<std::uint32_t>();
  std::vector<Prediction> predictions(scores.rows());
  parallel_ranges(predictions.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (says_nothing(scores[i])) ++unknown_;
      Prediction& labels = predictions[i] = model_.decision().verdicts(
          scores, i, by_shares ? scores.columns() : options_.top.value_or(0));
      std::erase_if(labels, [&](const Verdict& verdict) {
        return verdict.probability < options_.min_probability.value_or(0) ||
               (options_.precision && !model_.decision().meets(verdict, *options_.precision)) ||
               (by_shares && std::ranges::count(shares[i], verdict.category) == 0);
      });
      labels.resize(std::min(labels.size(), options_.top.value_or(labels.size())));
    }
  });
  return predictions;
}

void Labeller::note_unknown() const {
  if (unknown_ == 0) return;
  note("{} nothing that the model knows, so no label is assigned",
       counted(unknown_, "text has", "texts have"));
}

}  // namespace fstore
