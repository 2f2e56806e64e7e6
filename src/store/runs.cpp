#include "store/runs.h"

#include <unicode/uversion.h>

#include <algorithm>

#include "base/hash.h"
#include "base/monitor.h"
#include "base/strings.h"
#include "base/version.h"
#include "store/evaluations.h"
#include "store/slices.h"
#include "store/splits.h"
#include "text/unicode.h"

namespace fstore {

std::string current_versions(Connection& db) {
  UVersionInfo icu;
  u_getVersion(icu);
  return to_json(StringMap{{"fstore", std::string(fstore_version)},
                           {"sqlite", db.text("SELECT sqlite_version()").value_or("")},
                           {"stemmer", std::string(stemmer_version)},
                           {"icu", fmt::format("{}.{}", icu[0], icu[1])}});
}

namespace {

std::string command_for(const NamedKind& kind, const std::string& name, const OptionList& declared,
                        const StringMap& options) {
  std::string command = fmt::format("fstore {} DB {}{}", kind.verb,
                                    kind == model_kind ? "--name " : "", shell_word(name));
  for (const auto& [key, value] : options) {
    const auto option = std::ranges::find(declared, key, &Option::name);
    const bool is_flag = option != declared.end() && option->value.empty();
    command += fmt::format(" --{}{}", key, is_flag ? "" : " " + shell_word(value));
  }
  return command;
}

template <class... Args>
std::vector<Run> runs_where(Connection& db, std::string_view condition, const Args&... args) {
  std::vector<Run> runs;
  Statement row =
      db.query(fmt::format("SELECT id, kind, name, options, versions, data_digest, seconds, "
                           "command, finished_at, stale FROM runs WHERE {} ORDER BY kind, id",
                           condition),
               args...);
  const auto text = [&](int column) { return std::string(row.text(column)); };
  while (row.next()) {
    runs.push_back({row.integer(0), text(1), text(2), string_map_from_json(text(3)), text(4),
                    text(5), row.real(6), text(7), text(8), row.integer(9) != 0});
  }
  return runs;
}

std::vector<RunInput> kinds_and_names(Statement rows) {
  std::vector<RunInput> all;
  while (rows.next()) all.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
  return all;
}

/// Hashes a text and a number from each row that a view gives to one of the `documents`, which is
/// a SELECT of ids. Returns nullopt if the view cannot be read.
std::optional<std::string> digest_of_columns(Connection& db, std::string_view view,
                                             std::string_view columns, std::string_view documents) {
  std::uint64_t sum = 0;
  try {
    Statement rows =
        db.query(fmt::format("SELECT d.id, {} FROM {} AS v JOIN documents AS d "
                             "ON d.id = v.document_id WHERE +d.id IN ({})",
                             columns, quote_name(view), documents));
    while (rows.next())
      sum += hash_bytes(rows.text(1),
                        mix(rows.integer(0)) ^ std::bit_cast<std::uint64_t>(rows.real(2)));
  } catch (const SqlError& error) {
    if (!error.is_of_statement()) throw;
    return std::nullopt;
  }
  return digest_text(sum);
}

/// The view gives either features or vectors.
std::optional<std::string> view_digest(Connection& db, std::string_view view,
                                       const StringMap& run_options) {
  const std::string documents = labelled_ids_sql(db, run_options);
  const auto digest = digest_of_columns(db, view, "v.feature, v.value", documents);
  return digest ? digest : digest_of_columns(db, view, "v.vector, 0", documents);
}

}  // namespace

RunRecorder::RunRecorder(const NamedKind& kind, std::string name)
    : kind_(kind), name_(std::move(name)) {
  const bool listable = kind == model_kind || name_.find_first_of(",=:+ ") == name_.npos;
  if (trim(name_).empty() || !listable || !is_utf8(name_)) {
    fail("expected a name for the {} with no space, comma, colon, + or =, found '{}'", kind.noun,
         name_);
  }
}

void RunRecorder::record(Connection& db, const OptionList& options, std::uint64_t data_digest,
                         const std::vector<RunInput>& inputs,
                         const std::optional<std::string>& search) const {
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
  Run run{0,
          kind_.noun,
          name_,
          format_options(options),
          current_versions(db),
          digest_text(data_digest),
          taken.count()};
  run.command = command_for(kind_, name_, options, run.options);
  // A run that reads a user's view may give a different result even from the same documents.
  const bool same_as_before =
      std::ranges::count(inputs, "view", &RunInput::kind) == 0 &&
      db.integer(
          "SELECT 1 FROM runs WHERE (kind, name, options, data_digest, stale) = (?, ?, ?, ?, 0)",
          run.kind, name_, to_json(run.options), run.data_digest);
  if (!same_as_before) mark_stale(db, run.kind, name_);
  const std::int64_t id = insert_run(db, run, search);
  for (const RunInput& input : inputs) {
    db.run("INSERT OR IGNORE INTO run_inputs VALUES (?, ?, ?, ?)", id, input.kind, input.name,
           input.kind == "view" && !input.name.empty() ? view_digest(db, input.name, run.options)
                                                       : std::nullopt);
  }
  db.run(
      "UPDATE runs SET stale = 1 WHERE id = ?1 AND EXISTS ("
      "SELECT 1 FROM run_inputs JOIN runs AS input USING (kind, name) WHERE run_id = ?1 AND "
      "input.stale)",
      id);
  delete_unused_slices(db);
}

std::vector<Run> all_runs(Connection& db) { return runs_where(db, "1"); }

std::optional<Run> find_run(Connection& db, std::string_view kind, std::string_view name) {
  std::vector<Run> runs = runs_where(db, "kind = ? AND name = ?", kind, name);
  return runs.empty() ? std::nullopt : std::optional(std::move(runs[0]));
}

bool has_run(Connection& db, const NamedKind& kind, std::string_view name) {
  return db.integer("SELECT 1 FROM runs WHERE kind = ? AND name = ?", kind.noun, name).has_value();
}

Run run_of(Connection& db, const NamedKind& kind, std::string_view name) {
  id_of(db, kind, name);
  if (std::optional<Run> run = find_run(db, kind.noun, name)) return std::move(*run);
  fail("the store does not say how the {} '{}' was made; make it again", kind.noun, name);
}

std::int64_t insert_run(Connection& db, const Run& run, const std::optional<std::string>& search) {
  db.run("DELETE FROM runs WHERE kind = ? AND name = ?", run.kind, run.name);
  db.run(
      "INSERT INTO runs (kind, name, options, seed, versions, data_digest, seconds, command, "
      "search, finished_at) "
      "VALUES (?1, ?2, ?3, ifnull(?3 ->> 'seed', 0), ?4, ?5, ?6, ?7, ?8, iif(?9 = '', "
      "datetime('now'), ?9))",
      run.kind, run.name, to_json(run.options), run.versions, run.data_digest, run.seconds,
      run.command, search, run.finished_at);
  return db.getLastInsertRowid();
}

void respell_run(Connection& db, const NamedKind& kind, const Run& run, const OptionList& options) {
  if (run.command != command_for(kind, run.name, options, run.options)) return;
  const StringMap spelt = format_options(options);
  db.run("UPDATE runs SET options = ?, command = ? WHERE id = ?", to_json(spelt),
         command_for(kind, run.name, options, spelt), run.id);
}

void delete_with_run(Connection& db, const NamedKind& kind, std::string_view name) {
  db.run(fmt::format("DELETE FROM {} WHERE name = ?", kind.table), name);
  db.run("DELETE FROM runs WHERE kind = ? AND name = ?", kind.noun, name);
  delete_unused_slices(db);
}

std::vector<RunInput> inputs_of(Connection& db, const Run& run) {
  return kinds_and_names(db.query("SELECT kind, name FROM run_inputs WHERE run_id = ?", run.id));
}

std::vector<RunInput> users_of(Connection& db, const NamedKind& kind, std::string_view name) {
  return kinds_and_names(
      db.query("SELECT r.kind, r.name FROM run_inputs AS i JOIN runs AS r ON r.id = i.run_id "
               "WHERE i.kind = ?1 AND i.name = ?2 AND (r.kind, r.name) <> (?1, ?2)",
               kind.noun, name));
}

bool is_stale(Connection& db, const NamedKind& kind, std::string_view name) {
  Statement run = db.query(
      "SELECT stale, i.name, digest, options FROM runs AS r LEFT JOIN run_inputs AS i ON run_id = "
      "id "
      "AND digest NOT NULL WHERE r.kind = ? AND r.name = ?",
      kind.noun, name);
  if (!run.next()) return false;
  return run.integer(0) != 0 ||
         (!run.is_null(1) &&
          view_digest(db, run.text(1), string_map_from_json(run.text(3))) != run.text(2)) ||
         has_outdated_slice(db, kind, name);
}

void note_if_stale(Connection& db, const NamedKind& kind, std::string_view name) {
  if (is_stale(db, kind, name))
    note("the {} '{}' is older than its data; fstore retrain makes it again with the same options",
         kind.noun, name);
}

std::string stale_models(Connection& db) {
  std::vector<std::string> names = db.texts("SELECT name FROM runs WHERE kind = 'model'");
  std::erase_if(names, [&](const std::string& name) { return !is_stale(db, model_kind, name); });
  return to_json(names);
}

void mark_stale(Connection& db, std::string_view kind, std::string_view name) {
  const std::vector<RunInput> marked = kinds_and_names(
      db.query("WITH RECURSIVE changed (kind, name) AS ("
               "  VALUES (?1, ?2), (?1, '*') UNION"
               "  SELECT r.kind, r.name FROM changed JOIN run_inputs AS i USING (kind, name)"
               "  JOIN runs AS r ON r.id = i.run_id) "
               "UPDATE runs SET stale = 1 WHERE id IN (SELECT run_id FROM run_inputs JOIN changed "
               "USING (kind, name)) RETURNING kind, name",
               kind, name));
  // Cross-validation selects features again in each fold, using the set's current options.
  for (const RunInput& run : marked) {
    if (kind == feature_set_kind.noun && run.kind == model_kind.noun)
      mark_evaluations(db, run.name, true, "cross-validation*");
  }
}

void mark_run_stale(Connection& db, const Run& run) {
  db.run("UPDATE runs SET stale = 1 WHERE id = ?", run.id);
  if (run.kind == model_kind.noun) mark_evaluations(db, run.name, true);
  mark_stale(db, run.kind, run.name);
}

void mark_users_of_views_stale(Connection& db) {
  for (const RunInput& run :
       kinds_and_names(db.query("UPDATE runs SET stale = 1 WHERE id IN (SELECT run_id FROM "
                                "run_inputs WHERE kind = 'view') RETURNING kind, name"))) {
    if (run.kind == model_kind.noun) mark_evaluations(db, run.name, true);
  }
}

void mark_everything_stale(Connection& db) {
  for (const std::string& name :
       db.texts("UPDATE runs SET stale = 1 WHERE kind <> ? RETURNING name", analysis_kind.noun))
    mark_evaluations(db, name, true);
}

std::uint64_t recorded_texts_digest(Connection& db) {
  const auto text = db.text("SELECT data_digest FROM runs WHERE kind = ?", analysis_kind.noun);
  return text ? std::strtoull(text->c_str(), nullptr, 16) : 0;
}

void record_texts_digest(Connection& db, std::uint64_t digest) {
  db.run("UPDATE runs SET data_digest = ? WHERE kind = ?", digest_text(digest), analysis_kind.noun);
}

std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

}  // namespace fstore
