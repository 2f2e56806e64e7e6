#include "api/check/check.h"

#include <sqlite3.h>

#include <algorithm>

#include "api/check/check_parts.h"
#include "api/refit_options.h"
#include "api/select.h"
#include "base/strings.h"
#include "store/feature_sets.h"
#include "store/format.h"
#include "store/slices.h"
#include "store/upgrade.h"

namespace fstore {

namespace {

/// Whether the error indicates damaged content, rather than a lock, a full disk or the like.
bool is_of_content(const Error& error) {
  const auto* sql = dynamic_cast<const SqlError*>(&error);
  return sql == nullptr || (sql->code != SQLITE_BUSY && sql->code != SQLITE_FULL &&
                            sql->code != SQLITE_IOERR && sql->code != SQLITE_NOMEM);
}

void check_file(Connection& db, Findings& findings) {
  for (Statement faults = db.query("PRAGMA integrity_check(5)"); faults.next();) {
    if (faults.text(0) == "ok") continue;
    findings.add({"file", collapse_spaces(faults.text(0)),
                  fmt::format("fstore check --rebuild, or else {}", restore_from_copy)});
  }
}

/// Reselects the analyses' feature sets, whose terms may not match the recomputed stems.
void choose_feature_sets_again(Store& store, const std::vector<std::string>& analyses) {
  for (const Run& run : all_runs(store.db())) {
    const auto owns_it = [&](const std::string& analysis) {
      return std::ranges::count(feature_sets_of(store.db(), analysis), run.name) != 0;
    };
    if (run.kind != feature_set_kind.noun || std::ranges::none_of(analyses, owns_it)) continue;
    select_features(store, run.name, options_to_reselect(store.db(), run.name));
    note("chose the feature set '{}' again", run.name);
  }
}

}  // namespace

void Findings::add_documents(const std::string& part, std::string_view problem,
                             std::span<const std::int64_t> ids) {
  if (ids.empty()) return;
  std::vector<std::string> first;
  for (const std::int64_t id : ids.first(std::min<std::size_t>(ids.size(), 5)))
    first.push_back(std::to_string(id));
  add({part, fmt::format("{}: {} (id {}{})", problem, counted(ids.size(), "document"),
                         join(first, ", "), first.size() < ids.size() ? ", ..." : "")});
}

void Findings::examine(const std::string& part, const std::string& remedy,
                       const std::function<void()>& look) {
  try {
    look();
  } catch (const Error& error) {
    if (!is_of_content(error)) throw;
    // Drop the advice that follows the semicolon in an error message.
    add({part, std::string(split(error.what(), ";")[0]), remedy});
  }
}

std::vector<Damage> find_damage(Store& store) {
  const std::string by_rebuilding = Damage().remedy;
  Findings findings;
  findings.examine("file", restore_from_copy, [&] { check_file(store.db(), findings); });
  if (!findings.all().empty()) return findings.all();
  if (needs_upgrade(store.db())) store.catch_up();
  check_schema(store.db(), findings);
  if (!findings.all().empty()) return findings.all();
  findings.examine("edits", by_rebuilding, [&] { store.catch_up(); });
  if (!findings.all().empty()) {
    store.roll_back();
    return findings.all();
  }
  check_references(store.db(), findings);
  findings.examine("analyses", restore_from_copy, [&] { check_documents(store.db(), findings); });
  check_models(store, findings);
  return findings.all();
}

void rebuild_store(Store& store) {
  store.start_repair();
  store.db().run("REINDEX");
  upgrade_store(store.db());
  rebuild_schema(store.db());
  delete_orphans(store.db());
  const std::vector<std::string> changed = adopt_local_fingerprints(store.db());
  rebuild_documents(store.db());
  refresh_slices(store.db());
  choose_feature_sets_again(store, changed);
  rebuild_models(store);
  store.compact();
}

}  // namespace fstore
