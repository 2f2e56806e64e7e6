#include "store/slices.h"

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

SliceRows rows_or_none(Connection& db, const Slice& slice) {
  try {
    return read_slice(db, slice);
  } catch (const SqlError&) {
    throw;  // read_slice reports a fault of the slice's own SQL as a plain Error
  } catch (const Error&) {
    return {slice};
  }
}

/// How the stored rows of a slice differ from its present ones.
struct SliceChanges {
  std::vector<std::int64_t> outdated;                        // the ids of stored rows
  std::vector<std::pair<std::size_t, std::string>> missing;  // a present row, and its categories
  std::set<std::string, std::less<>> splits;

  SliceChanges(Connection& db, std::int64_t slice_id, const SliceRows& rows) {
    Statement stored = db.query(
        "SELECT document_id, text_hash, split, categories FROM slice_documents "
        "WHERE slice_id = ? ORDER BY document_id",
        slice_id);
    Statement own_labels =
        db.query("SELECT category FROM labels WHERE document_id = ? ORDER BY category");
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
        for (own_labels.with(id); own_labels.next();) names.emplace_back(own_labels.text(0));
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

void update_slice(Connection& db, std::int64_t slice_id, const SliceRows& rows) {
  const SliceChanges changes(db, slice_id, rows);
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
      documents_for(session.db(), *choice.where);
    });
  }
  if (!session.slice_rows()) return session.documents_where(choice.condition());
  const std::shared_ptr<Dataset> offered =
      choice.split ? session.split(reading::normal_split(*choice.split)) : session.all_documents();
  return choice.where ? those_where(session, *offered, *choice.where) : offered;
}

void refresh_slices(Connection& db) {
  delete_unused_slices(db);
  std::vector<std::pair<std::int64_t, Slice>> stored;
  for (Statement all = db.query("SELECT id, condition, target FROM slices"); all.next();) {
    Slice slice;
    if (!all.is_null(1)) slice.where = all.text(1);
    if (!all.is_null(2)) slice.target = all.text(2);
    stored.emplace_back(all.integer(0), std::move(slice));
  }
  for (const auto& [id, slice] : stored) update_slice(db, id, rows_or_none(db, slice));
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
  if (!depends_on_more_than_documents(slice)) return false;
  const std::optional<std::int64_t> id = id_of_slice(db, slice);
  if (!id) return false;  // the model was exported without its documents
  SliceChanges changes(db, *id, rows_or_none(db, slice));
  changes.splits.erase(std::string(unlabelled_split));
  return run->options.contains("all") ? !changes.splits.empty() : changes.splits.contains("train");
}

}  // namespace fstore
