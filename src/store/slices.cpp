#include "store/slices.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "read/names.h"
#include "store/bulk_insert.h"
#include "store/evaluations.h"
#include "store/file_columns.h"
#include "store/labels.h"
#include "store/slice_rows.h"
#include "store/splits.h"

namespace fstore {

namespace {

Slice slice_in(const StringMap& options) {
  Slice slice;
  for (const Option& option : slice.options()) {
    if (const auto given = options.find(option.name); given != options.end())
      option.parse(given->second);
  }
  return slice;
}

std::optional<std::int64_t> id_of_slice(Connection& db, const Slice& slice) {
  return db.integer("SELECT id FROM slices WHERE condition IS ? AND target IS ?", slice.where,
                    slice.target);
}

/// Returns nullopt if the slice's SQL no longer runs.
std::optional<SliceRows> try_reading(Connection& db, const Slice& slice, std::string_view among) {
  try {
    return read_slice(db, slice, {}, among);
  } catch (const SqlError&) {
    throw;  // read_slice reports a fault of the slice's own SQL as a plain Error
  } catch (const Error&) {
    return std::nullopt;
  }
}

SliceRows rows_or_none(Connection& db, const Slice& slice) {
  return try_reading(db, slice, every_document).value_or(SliceRows{slice});
}

/// A condition on `id` for the documents and their copies, whose splits follow theirs. Returns
/// nullopt if they are so many that it is as quick to read every document.
std::optional<std::string> among_copies_of(Connection& db, std::vector<std::int64_t> ids) {
  constexpr std::size_t most = 10'000;
  if (ids.size() > most) return std::nullopt;
  const auto among = [&] { return fmt::format("id IN ({})", fmt::join(ids, ",")); };
  const std::vector<std::int64_t> copies = ids_from(db.query(fmt::format(
      "SELECT id FROM documents WHERE copy_hash IN (SELECT copy_hash FROM documents WHERE {})",
      among())));
  if (copies.size() > most) return std::nullopt;
  ids.insert(ids.end(), copies.begin(), copies.end());
  return among();
}

/// How the stored rows of a slice differ from its present ones.
struct SliceChanges {
  std::vector<std::int64_t> outdated;                        // the ids of stored rows
  std::vector<std::pair<std::size_t, std::string>> missing;  // a present row, and its categories
  std::set<std::string, std::less<>> splits;

  /// `rows` must have been read with the same `among`.
  SliceChanges(Connection& db, std::int64_t slice_id, const SliceRows& rows,
               std::string_view among = every_document) {
    Statement stored = db.query(
        fmt::format("SELECT document_id AS id, text_hash, split, categories FROM slice_documents "
                    "WHERE slice_id = ? AND {} ORDER BY id",
                    among),
        slice_id);
    Statement label = db.query(fmt::format(
        "SELECT document_id AS id, category FROM labels WHERE {} ORDER BY id, category", among));
    bool more_labels = label.next();
    bool more = stored.next();
    const auto drop_stored = [&] {
      outdated.push_back(stored.integer(0));
      splits.emplace(stored.text(2));
      more = stored.next();
    };
    for (std::size_t row = 0; row < rows.documents.size(); ++row) {
      const auto& [id, text_hash, split] = rows.documents[row];
      std::vector<std::string> names;
      if (rows.slice.target) {
        names = rows.labels.names(row);
      } else {
        for (; more_labels && label.integer(0) <= id; more_labels = label.next()) {
          if (label.integer(0) == id) names.emplace_back(label.text(1));
        }
      }
      std::string categories = to_json(names);
      while (more && stored.integer(0) < id) drop_stored();
      if (more && stored.integer(0) == id) {
        if (stored.integer(1) == text_hash && stored.text(2) == split &&
            stored.text(3) == categories) {
          more = stored.next();
          continue;
        }
        drop_stored();
      }
      missing.emplace_back(row, std::move(categories));
      splits.insert(split);
    }
    while (more) drop_stored();
  }
};

void update_slice(Connection& db, std::int64_t slice_id, const SliceRows& rows,
                  std::string_view among = every_document) {
  const SliceChanges changes(db, slice_id, rows, among);
  Statement erase = db.query("DELETE FROM slice_documents WHERE slice_id = ? AND document_id = ?");
  for (const std::int64_t id : changes.outdated) erase.with(slice_id, id).run();
  BulkInsert insert(db, "slice_documents", 5);
  for (const auto& [row, categories] : changes.missing) {
    const SliceRows::Document& document = rows.documents[row];
    insert.add(slice_id, document.id, document.text_hash, document.split, categories);
  }
  insert.flush();
  for (const std::string& split : changes.splits) {
    if (split != unlabelled_split) mark_stale(db, split_input(slice_id, split).kind, split);
    mark_evaluations_of_split_stale(db, split, slice_id);
  }
}

std::shared_ptr<Dataset> those_where(Session& session, const Dataset& offered,
                                     std::string_view condition) {
  std::vector<std::int64_t> ids;
  std::ranges::set_intersection(offered.ids, session.documents_where(condition)->ids,
                                std::back_inserter(ids));
  return session.documents(ids);
}

std::size_t count_without_value(const SliceRows& rows) {
  if (!rows.slice.target) return 0;
  return std::ranges::count(rows.documents, unlabelled_split, &SliceRows::Document::split);
}

}  // namespace

InSlice::InSlice(Store& store, const Slice& slice, const std::vector<std::string>& spellings)
    : store_(store) {
  if (slice.any()) {
    rows_ = std::make_shared<SliceRows>(read_slice(store.db(), slice, spellings));
    if (slice.where && rows_->documents.empty())
      fail("--where: no document meets {}", *slice.where);
    if (count_without_value(*rows_) == rows_->documents.size()) {
      fail("--target: no document {}has a value in '{}'", slice.where ? "that meets --where " : "",
           slice.target.value_or(""));
    }
  }
  outer_ = store.session().look_at(rows_);
}

InSlice::InSlice(std::shared_ptr<const SliceRows> rows, Store& store)
    : store_(store), rows_(std::move(rows)), outer_(store.session().look_at(rows_)) {}

InSlice::~InSlice() { store_.session().look_at(outer_); }

void InSlice::note_missing_values() const {
  if (const std::size_t missing = rows_ ? count_without_value(*rows_) : 0) {
    note("left out {} of {}, for having no value in '{}'", with_commas(missing),
         counted(rows_->documents.size(), "document"), rows_->slice.target.value_or(""));
  }
}

std::optional<std::int64_t> InSlice::save() const {
  if (!rows_) return std::nullopt;
  Connection& db = store_.db();
  std::optional<std::int64_t> id = id_of_slice(db, rows_->slice);
  if (!id) {
    db.run("INSERT INTO slices (condition, target) VALUES (?, ?)", rows_->slice.where,
           rows_->slice.target);
    id = db.getLastInsertRowid();
  }
  update_slice(db, *id, *rows_);
  return id;
}

RunInput split_input(std::optional<std::int64_t> slice_id, std::string split) {
  return {slice_id ? fmt::format("split of slice {}", *slice_id) : "split", std::move(split)};
}

Slice slice_of(Connection& db, const NamedKind& kind, std::string_view name) {
  const std::optional<Run> run = find_run(db, kind.noun, name);
  return run ? slice_in(run->options) : Slice();
}

std::string labelled_ids_sql(Connection& db, const StringMap& run_options) {
  const std::optional<std::int64_t> id = id_of_slice(db, slice_in(run_options));
  return fmt::format(
      "SELECT {} split IS NOT {}",
      id ? fmt::format("document_id FROM slice_documents WHERE slice_id = {} AND", *id)
         : "id FROM documents WHERE",
      quote_text(unlabelled_split));
}

std::shared_ptr<Dataset> labelled_documents(Session& session) {
  const std::shared_ptr<const SliceRows> rows = session.slice_rows();
  const std::string condition = fmt::format("split IN ('train', 'test') OR {}", is_labelled_sql);
  if (!rows) return session.documents_where(condition);
  if (!rows->slice.target) return those_where(session, *session.all_documents(), condition);
  std::vector<std::int64_t> ids;
  for (const SliceRows::Document& document : rows->documents) {
    if (document.split != unlabelled_split) ids.push_back(document.id);
  }
  return session.documents(ids);
}

std::shared_ptr<Dataset> documents_by_choice(Session& session, const DocumentChoice& choice) {
  if (choice.where) {
    for_option("where", [&] {
      refuse_ambiguous_names(session.db(), *choice.where);
      ids_where_sql(session.db(), *choice.where);
    });
  }
  if (!session.slice_rows()) return session.documents_where(choice.condition());
  const std::shared_ptr<Dataset> offered =
      choice.split ? session.split(reading::normal_split(*choice.split)) : session.all_documents();
  return choice.where ? those_where(session, *offered, *choice.where) : offered;
}

std::optional<ChangedDocuments> edited_documents(Connection& db) {
  // The copies of a text whose hash is unknown cannot be found.
  if (db.integer("SELECT 1 FROM edits WHERE changed = 'text' AND old_split NOT NULL AND "
                 "old_copy_hash IS NULL"))
    return std::nullopt;
  return ChangedDocuments{
      ids_from(db.query("SELECT document_id FROM edits UNION SELECT id FROM documents "
                        "WHERE copy_hash IN (SELECT old_copy_hash FROM edits)")),
      !db.integer("SELECT 1 FROM edits WHERE changed IN ('text', 'meta')")};
}

void refresh_slices(Connection& db, const std::optional<ChangedDocuments>& changed) {
  delete_unused_slices(db);
  std::vector<std::pair<std::int64_t, Slice>> stored;
  for (Statement all = db.query("SELECT id, condition, target FROM slices"); all.next();) {
    Slice slice;
    if (!all.is_null(1)) slice.where = all.text(1);
    if (!all.is_null(2)) slice.target = all.text(2);
    stored.emplace_back(all.integer(0), std::move(slice));
  }
  if (stored.empty()) return;
  const std::optional<std::string> among =
      changed ? among_copies_of(db, changed->ids) : std::nullopt;
  for (const auto& [id, slice] : stored) {
    // A slice with no rows may have failed to run, and then no document has been read yet.
    if (changed && among && !can_change_without_edits(db, slice) &&
        (changed->have_same_meta || !reads_order_of_dates(slice)) &&
        db.integer("SELECT 1 FROM slice_documents WHERE slice_id = ?", id)) {
      if (const std::optional<SliceRows> rows = try_reading(db, slice, *among)) {
        update_slice(db, id, *rows, *among);
        continue;
      }
    }
    update_slice(db, id, rows_or_none(db, slice));
  }
}

void delete_unused_slices(Connection& db) {
  db.run(
      "DELETE FROM slices AS s WHERE NOT EXISTS (SELECT 1 FROM audit_runs WHERE slice_id = s.id) "
      "AND NOT EXISTS (SELECT 1 FROM runs WHERE options ->> 'where' IS s.condition "
      "AND options ->> 'target' IS s.target)");
  // Ingest turns foreign keys off for a while.
  if (db.getChanges() != 0)
    db.run("DELETE FROM slice_documents WHERE slice_id NOT IN (SELECT id FROM slices)");
}

bool has_outdated_slice(Connection& db, const NamedKind& kind, std::string_view name) {
  const std::optional<Run> run = find_run(db, kind.noun, name);
  if (!run) return false;
  const Slice slice = slice_in(run->options);
  if (!can_change_without_edits(db, slice)) return false;
  const std::optional<std::int64_t> id = id_of_slice(db, slice);
  if (!id) return false;  // the model was exported without its documents
  SliceChanges changes(db, *id, rows_or_none(db, slice));
  changes.splits.erase(std::string(unlabelled_split));
  return run->options.contains("all") ? !changes.splits.empty() : changes.splits.contains("train");
}

}  // namespace fstore
