#include "model/labeller.h"

#include <algorithm>

#include "base/monitor.h"
#include "base/strings.h"

namespace fstore {

OptionList LabelOptions::options() {
  return OptionList{
             number_option("top", "K", "Give the K best labels, assigned or not", top, 1, 1e6)} +
         abstention_options(min_probability, precision) +
         OptionList{flag_option("proportional",
                                "Give each category its training share of these documents",
                                proportional)};
}

Abstention LabelOptions::abstention_for(const Model& model) const {
  return *this == LabelOptions() ? model.abstention() : Abstention{min_probability, precision};
}

Labeller::Labeller(const Model& model, const LabelOptions& options)
    : model_(model), options_(options), abstention_(options.abstention_for(model)) {
  if (abstention_.any() && abstention_ != Abstention{options.min_probability})
    send_note(abstention_.describe(model.decision(), model.categories().size()));
}

std::vector<Prediction> Labeller::label(const Scores& scores) const {
  const bool by_shares = options_.proportional;
  const Ragged<std::uint32_t> shares =
      by_shares ? assign_proportionally(scores, model_.shares()) : Ragged<std::uint32_t>();
  std::vector<Prediction> predictions(scores.rows());
  parallel_ranges(predictions.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (says_nothing(scores[i])) ++unknown_;
      Prediction& labels = predictions[i];
      const std::size_t listed = by_shares ? scores.columns() : options_.top.value_or(0);
      labels = {
          model_.decision().verdicts(scores, i, std::max<std::size_t>(listed, abstention_.any()))};
      if (abstention_.any() && !says_nothing(scores[i])) labels.guess = labels[0];
      std::erase_if(labels, [&](const Verdict& verdict) {
        return (listed == 0 && !verdict.assigned) ||
               !abstention_.allows(model_.decision(), verdict) ||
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
