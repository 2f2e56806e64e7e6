#include "store/runs.h"

#include <unicode/uversion.h>

#include <algorithm>

#include "base/hash.h"
#include "base/seed.h"
#include "base/strings.h"
#include "base/version.h"
#include "store/splits.h"
#include "text/unicode.h"

namespace fstore {

std::string current_versions(Database db) {
  UVersionInfo icu;
  u_getVersion(icu);
  return to_json({{"fstore", std::string(fstore_version)},
                  {"sqlite", db.text("SELECT sqlite_version()").value_or("")},
                  {"stemmer", std::string(stemmer_version)},
                  {"icu", fmt::format("{}.{}", icu[0], icu[1])}});
}

namespace {

std::string command_for(const NamedKind& kind, const std::string& name, const FlagList& declared,
                        const Options& options) {
  std::string command =
      fmt::format("fstore {} DB {}{}", kind.verb, kind.table == model_kind.table ? "--name " : "",
                  shell_word(name));
  for (const auto& [key, value] : options.given()) {
    const auto option = std::ranges::find(declared, key, &Flag::name);
    if (option == declared.end() || !option->value.empty()) {
      command += fmt::format(" --{} {}", key, shell_word(value));
    } else if (options.flag(*option)) {
      command += fmt::format(" --{}", key);
    }
  }
  return command;
}

/// Of the features that a view gives to documents that may have been learnt from or scored. None if
/// it can no longer be read.
std::optional<std::string> view_digest(Database db, std::string_view view) {
  std::uint64_t sum = 0;
  try {
    Query rows = db.query(fmt::format("SELECT d.id, v.feature, v.value FROM {} AS v JOIN documents "
                                      "AS d ON d.id = v.document_id "
                                      "WHERE d.split IS NOT ?",
                                      quote_name(view)),
                          unlabelled_split);
    while (rows.next())
      sum += hash_bytes(rows.text(1),
                        mix(rows.integer(0)) ^ std::bit_cast<std::uint64_t>(rows.real(2)));
  } catch (const SqlError& error) {
    if (!error.is_of_statement()) throw;
    return std::nullopt;
  }
  return digest_text(sum);
}

}  // namespace

Run::Run(const NamedKind& kind, std::string name) : kind_(kind), name_(std::move(name)) {
  const bool listable =
      kind.table == model_kind.table || name_.find_first_of(",=:+ ") == name_.npos;
  if (trim(name_).empty() || !listable || !is_utf8(name_)) {
    fail("expected a name for the {} with no space, comma, colon, + or =, found '{}'", kind.noun,
         name_);
  }
}

void Run::record(Database db, const FlagList& declared, const Options& options,
                 std::uint64_t data_digest, const std::vector<RunInput>& inputs) const {
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
  const std::string options_json = to_json(options.given());
  // The user's own SQL may give other rows from the same documents.
  const bool reads_view = std::ranges::count(inputs, "view", &RunInput::kind) != 0;
  const bool same_as_before =
      !reads_view &&
      db.integer(
            "SELECT 1 FROM runs WHERE (kind, name, options, data_digest, stale) = (?, ?, ?, ?, 0)",
            kind_.noun, name_, options_json, digest_text(data_digest))
          .has_value();
  if (!same_as_before) mark_stale(db, {kind_.noun, name_});
  db.run("DELETE FROM runs WHERE kind = ? AND name = ?", kind_.noun, name_);
  db.run(
      "INSERT INTO runs (kind, name, options, seed, versions, data_digest, seconds, command) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      kind_.noun, name_, options_json, seed_of(options), current_versions(db),
      digest_text(data_digest), taken.count(), command_for(kind_, name_, declared, options));
  const std::int64_t id = db.last_id();
  for (const RunInput& input : inputs) {
    db.run(
        "INSERT OR IGNORE INTO run_inputs VALUES (?, ?, ?, ?)", id, input.kind, input.name,
        input.kind == "view" && !input.name.empty() ? view_digest(db, input.name) : std::nullopt);
  }
  db.run(
      "UPDATE runs SET stale = 1 WHERE id = ?1 AND EXISTS ("
      "SELECT 1 FROM run_inputs JOIN runs AS input USING (kind, name) WHERE run_id = ?1 AND "
      "input.stale)",
      id);
}

Options run_options(Database db, const NamedKind& kind, std::string_view name) {
  id_of(db, kind, name);
  const auto json =
      db.text("SELECT options FROM runs WHERE kind = ? AND name = ?", kind.noun, name);
  if (!json)
    fail("the store does not say how the {} '{}' was made; make it again", kind.noun, name);
  return Options(string_map_from_json(*json));
}

bool is_stale(Database db, const NamedKind& kind, std::string_view name) {
  Query run = db.query(
      "SELECT stale, i.name, digest FROM runs AS r LEFT JOIN run_inputs AS i ON run_id = id "
      "AND digest NOT NULL WHERE r.kind = ? AND r.name = ?",
      kind.noun, name);
  if (!run.next()) return false;
  return run.integer(0) != 0 || (!run.is_null(1) && view_digest(db, run.text(1)) != run.text(2));
}

std::string stale_models(Database db) {
  std::vector<std::string> names;
  for (Query models = db.query("SELECT name FROM models"); models.next();) {
    if (is_stale(db, model_kind, models.text(0))) names.push_back(json_quote(models.text(0)));
  }
  return fmt::format("[{}]", join(names, ","));
}

void mark_stale(Database db, const RunInput& input) {
  const std::string changed =
      "WITH RECURSIVE changed (kind, name) AS ("
      "  VALUES (?1, ?2), (?1, '*') UNION"
      "  SELECT r.kind, r.name FROM changed JOIN run_inputs AS i USING (kind, name)"
      "  JOIN runs AS r ON r.id = i.run_id) ";
  db.run(changed +
             "UPDATE runs SET stale = 1 WHERE id IN ("
             "SELECT run_id FROM run_inputs JOIN changed USING (kind, name))",
         input.kind, input.name);
  if (input.kind != feature_set_kind.noun) return;
  // Cross-validation chooses the sets anew, by the options that they have now.
  db.run(
      changed +
          "UPDATE evaluations SET stale = 1 WHERE basis GLOB 'cross-validation*' AND model_id IN ("
          "SELECT id FROM models JOIN changed USING (name) WHERE kind = 'model')",
      input.kind, input.name);
}

std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

}  // namespace fstore
