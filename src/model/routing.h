#pragma once

#include "model/evaluation.h"

namespace fstore {

/// What `predict --precision` does to some labelled documents.
struct Routing {
  double asked;               // the precision
  std::size_t documents = 0;  // that get at least one label
  std::size_t labels = 0;     // that are given
  std::size_t right = 0;      // of those labels
};

/// One result for each precision. `evaluation` must hold the scores that this model gave.
std::vector<Routing> route(const Model& model, const Evaluation& evaluation,
                           std::span<const double> precisions);

}  // namespace fstore
