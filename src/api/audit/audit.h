#pragma once

#include "store/audits.h"
#include "store/store.h"

namespace fstore {

enum class AuditKind { labels, test_labels, copies, giveaways, next };

struct AuditOptions {
  std::optional<AuditKind> kind;  // unset runs every kind
  std::int64_t limit = 10;        // may be `no_limit`
  std::size_t folds = 5;
  double similarity = 0.8;
  double random_share = 0.2;         // of a batch to label
  std::optional<std::string> model;  // `default` if unset
  std::uint32_t seed = 0;
  bool whole_texts = false;  // return whole texts, not just their first words
  Slice slice;               // a field that is unset is taken from `model`, if that is set

  OptionList options();
};

/// Returns the top findings, as rows of the view `audit`. Saves them if the store is writable.
Table audit(Store& store, const AuditOptions& options = {});

}  // namespace fstore
