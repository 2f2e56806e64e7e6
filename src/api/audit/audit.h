#pragma once

#include "store/audits.h"
#include "store/store.h"

namespace fstore {

enum class AuditKind { labels, test_labels, copies, giveaways, next };

struct AuditOptions {
  std::optional<AuditKind> kind;  // each in turn if unset
  std::int64_t limit = 10;        // may be `no_limit`
  std::size_t folds = 5;
  double similarity = 0.8;
  std::optional<std::string> model;  // `default` if unset
  std::uint32_t seed = 0;
  bool whole_texts = false;  // in the result, rather than their first words

  OptionList options();
};

/// Stores the findings if it can, and gives their first rows from the view `audit`.
Table audit(Store& store, const AuditOptions& options = {});

}  // namespace fstore
