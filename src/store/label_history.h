#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/labels.h"

// The tables `label_steps` and `label_changes`. A trigger keeps a document's labels when they are
// first edited, by any program. Closing a step adds what they have become, and says who did it.

namespace fstore {

enum class LabelOrigin { file, terminal, rename, undo, ingest, sql };

struct LabelStep {
  std::int64_t id;
  std::string origin;
  std::optional<std::string> source;
};

/// Tidies the labels that were edited since the last step, and records their changes as one step.
/// Returns its id. If nothing changed, only a rename makes a step. Call `refresh` afterwards.
std::optional<std::int64_t> close_label_step(Connection& db, LabelOrigin origin,
                                             const std::optional<std::string>& source = {});

/// Names the files of a step.
std::string source_of(const std::vector<std::string>& paths);

/// The newest step that is not an undo and has not been undone.
std::optional<LabelStep> last_label_step(Connection& db);

/// Restores the labels from before the last step, as a step of its own. Returns how many documents
/// changed. Call `refresh` afterwards.
std::size_t undo_label_step(Connection& db, const LabelStep& last);

/// If a person has changed a document's labels since `ingest` last did, what they were before.
std::optional<Labelling> labels_before_correction(Connection& db, std::int64_t id);

/// The labels that documents arrive with are no change. Those documents have ids from `first_id`
/// on.
void forget_first_labels(Connection& db, std::int64_t first_id);

/// A part of `refresh`.
void forget_history_of_deleted_documents(Connection& db);

}  // namespace fstore
