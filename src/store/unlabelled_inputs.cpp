#include "store/unlabelled_inputs.h"

#include <fmt/ranges.h>

#include "base/hash.h"
#include "store/models.h"

namespace fstore {

std::optional<RunInput> unlabelled_input(Connection& db, const Model& model) {
  const std::vector<std::int64_t> ids = model.unlabelled_ids();
  if (ids.empty()) return std::nullopt;
  std::uint64_t sum = 0;
  Statement rows = db.query(
      "SELECT text_hash, json_array(split, awaited_split) FROM documents "
      "WHERE id IN (SELECT value FROM json_each(?))",
      fmt::format("[{}]", fmt::join(ids, ",")));
  while (rows.next()) sum += hash_bytes(rows.text(1), rows.integer(0));
  return RunInput{unlabelled_input_kind, digest_text(sum)};
}

void mark_users_of_unlabelled_stale(Connection& db) {
  for (const StoredModel& stored : models_with_weights(db)) {
    const std::optional<Run> run = find_run(db, model_kind.noun, stored.name);
    if (!run || run->stale) continue;
    for (const RunInput& input : inputs_of(db, *run)) {
      if (input.kind != unlabelled_input_kind) continue;
      std::optional<RunInput> now;
      try {
        now = unlabelled_input(db, *load_model(db, stored.id));
      } catch (const Error&) {  // a damaged model must not block an edit, and needs refitting too
      }
      if (!now || now->name != input.name) mark_stale(db, input.kind, input.name);
    }
  }
}

}  // namespace fstore
