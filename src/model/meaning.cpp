#include "model/meaning.h"

#include <algorithm>

#include "base/error.h"
#include "learn/mlp.h"

namespace fstore {

Meaning::Meaning(const Parts& parts, std::size_t categories,
                 const std::optional<Embedder>& embedder)
    : embedder_(parts.within("embedder")),
      share_of_terms_(parts.get<double>("share_of_terms")[0]),
      categories_(categories),
      centre_(parts.get<float>("centre")),
      hidden_(parts.get<float>("hidden")),
      output_(parts.get<float>("output")) {
  const std::size_t units = hidden_.size() / (centre_.size() + 1);
  if (units != padded(units) || output_.size() != (units + 1) * padded(categories) ||
      !(share_of_terms_ >= 0 && share_of_terms_ <= 1)) {
    damaged_model();
  }
  if (!embedder) return;
  if (!embedder->gives_same_vectors(embedder_)) {
    fail("the model learnt from the vectors of {}, and those of {} are not the same",
         embedder_.name().empty() ? "a function" : embedder_.name(),
         embedder->name().empty() ? "this function" : embedder->name());
  }
  embedder_ = *embedder;
}

Scores Meaning::score(Grid<float> vectors) const {
  if (vectors.rows() != 0 && vectors.columns() != centre_.size()) {
    fail("the model learnt from vectors of {} numbers, but these have {}", centre_.size(),
         vectors.columns());
  }
  Indices blank = all_rows(vectors.rows());
  std::erase_if(blank, [&](std::uint32_t row) {
    return std::ranges::any_of(vectors[row], [](float value) { return value != 0; });
  });
  recentre(vectors, centre_.all());
  const std::size_t inputs = centre_.size() + 1;
  const std::size_t units = hidden_.size() / inputs;
  Scores scores =
      score_mlp({hidden_.all().data(), inputs, units},
                {output_.all().data(), units + 1, padded(categories_)}, vectors, categories_);
  for (const std::uint32_t row : blank) std::ranges::fill(scores[row], 0);
  return scores;
}

std::vector<float> centre_of(const Grid<float>& vectors) {
  std::vector<double> sums(vectors.columns());
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += vectors[row][i];
  }
  for (double& sum : sums) sum /= vectors.rows();
  return {sums.begin(), sums.end()};
}

void recentre(Grid<float>& vectors, std::span<const float> centre) {
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    std::ranges::transform(vectors[row], centre, vectors[row].begin(), std::minus());
    normalise(vectors[row]);
  }
}

}  // namespace fstore
