#pragma once

#include <set>

#include "api/audit/auditor.h"

namespace fstore {

/// A document that is offered for labelling.
struct Pick {
  std::int64_t document_id;
  bool at_random;
  double doubt = 0;
  std::optional<std::string> suggested;  // never for a random pick, whose label must not be led
};

/// The unlabelled documents of the slice in force that batches are made from, in two parts.
///
/// The fifth that a hash of the text keeps for `test` is only ever sampled at random, and the rest
/// is only ever chosen for doubt. If both drew on the same documents, each round would take the
/// hardest ones away, and the random sample of what is left would flatter the model. It also makes
/// the splits right however the labels come back, even if no pick could be recorded.
class Pool {
 public:
  explicit Pool(Auditor& auditor);

  std::size_t size() const { return for_test_.size() + for_training_.size(); }
  const std::vector<std::int64_t>& scored_ids() const { return for_training_; }
  bool feeds_test() const { return !for_test_.empty(); }

  /// Up to `count` documents that are not in `passed`, of which every run holds the random share.
  /// When either part is used up, the other fills the batch. With no model, all doubts are equal.
  /// The model scores a random `most_scored` documents, or `count` if that is more.
  std::vector<Pick> batch(const Model* model, std::size_t count,
                          const std::set<std::int64_t>& passed = {},
                          std::size_t most_scored = SIZE_MAX) const;

 private:
  std::vector<Pick> by_doubt(const Model* model, const std::set<std::int64_t>& passed,
                             std::size_t most_scored) const;

  Store& store_;
  double random_share_;
  std::vector<std::int64_t> for_test_;  // both in random order
  std::vector<std::int64_t> for_training_;
};

/// False until the training split and the model's list of categories have two between them.
bool can_fit_model(Auditor& auditor);

Option random_share_option(double& share);

}  // namespace fstore
