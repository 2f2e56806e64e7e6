#include "store/splits.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/hash.h"
#include "read/names.h"
#include "store/documents.h"
#include "store/evaluations.h"
#include "store/labels.h"
#include "store/refresh.h"
#include "store/runs.h"

namespace fstore {

namespace {

std::string_view first_split(const Newcomer& document) {
  if (!document.picked_at_random) return split_by_hash(document.hashes);
  return *document.picked_at_random ? "test" : "train";
}

constexpr std::string_view copies_sql =
    "SELECT id, ifnull(awaited_split, split) FROM documents WHERE copy_hash = ? AND id <> ?";

/// Newcomers that are copies of each other, in order of id.
using Group = std::span<const Newcomer>;

/// Moves newcomers out of the split that their hash gave them.
class Mover {
 public:
  explicit Mover(Connection& db)
      : db_(db), update_(db.query("UPDATE documents SET split = ? WHERE id = ? AND split = ?")) {}

  void move(const Newcomer& document, std::string_view from, std::string_view to) {
    if (from == to) return;
    update_.with(to, document.id, from).run();
    if (db_.getChanges() != 0) moves.push_back({std::string(from), std::string(to)});
  }

  std::vector<Move> moves;

 private:
  Connection& db_;
  Statement update_;
};

/// If the copies are in several splits, `train` wins, because a copy of a training text would
/// inflate the metrics of any other split.
std::optional<std::string> split_of_stored_copies(Statement& copies, Group group) {
  std::optional<std::string> found;
  for (copies.with(group[0].hashes.normalised, group[0].id); found != "train" && copies.next();) {
    const std::string_view split = copies.text(1);
    if (split.empty() || split == unlabelled_split ||
        std::ranges::binary_search(group, copies.integer(0), {}, &Newcomer::id))
      continue;
    if (!found || split == "train" || split == "test") found = split;
  }
  copies.reset();
  return found;
}

/// Moves to `train` the largest group of each category that has no training document.
void train_every_category(Connection& db, std::vector<Group> in_test, Mover& mover) {
  std::ranges::sort(in_test, {},
                    [](Group group) { return std::pair(-std::ssize(group), group[0].id); });
  Statement labels = db.query("SELECT category FROM labels WHERE document_id = ?");
  Statement trains = db.query(
      "SELECT 1 FROM labels CROSS JOIN documents ON id = document_id "
      "WHERE category = ? AND split = 'train'");
  std::set<std::string, std::less<>> seen;
  for (const Group group : in_test) {
    bool needed = false;
    for (const Newcomer& document : group) {
      for (labels.with(document.id); labels.next();) {
        if (seen.emplace(labels.text(0)).second && !trains.with(labels.text(0)).next())
          needed = true;
      }
    }
    trains.reset();
    if (!needed) continue;
    for (const Newcomer& document : group) mover.move(document, "test", "train");
  }
}

/// Whether a twentieth of the labelled documents have several labels. One such document may be a
/// slip.
bool is_multi_label(Connection& db, std::string_view split) {
  return db.integer(
             "SELECT sum(several) > 1 AND 20 * sum(several) >= count(*) FROM ("
             "SELECT document_id, count(*) > 1 AS several FROM labels GROUP BY document_id) "
             "CROSS JOIN documents ON id = document_id WHERE split IN ('train', ?)",
             split) == 1;
}

void tidy_splits(Connection& db) {
  Table edited;
  db.query(
        "SELECT id, CAST(split AS TEXT), typeof(split) FROM documents "
        "WHERE id IN (SELECT document_id FROM edits) AND split NOT IN ('train', 'test')")
      .send_to(edited);
  Statement update = db.query("UPDATE documents SET split = nullif(?, '') WHERE id = ?");
  for (const Row& row : edited.rows) {
    const auto& given = std::get<std::string>(row[1]);
    const std::string normal = reading::normal_split(given);
    if (normal != given || given.empty() || row[2] != Value("text"))
      update.with(normal, row[0]).run();
  }
}

}  // namespace

std::string_view split_by_hash(const TextHashes& hashes) {
  return mix(hashes.exact) % 5 == 0 ? "test" : "train";
}

Placement first_placement(std::string_view given, bool labelled, bool could_be_labelled,
                          const TextHashes& hashes) {
  if (given.empty() || given == unlabelled_split)
    return {labelled ? split_by_hash(hashes) : unlabelled_split, {}, true};
  const bool waits = !labelled && !could_be_labelled && (given == "train" || given == "test");
  return waits ? Placement{unlabelled_split, given} : Placement{given};
}

std::vector<Move> settle_newcomers(Connection& db, std::vector<Newcomer> newcomers) {
  std::ranges::sort(newcomers, {}, [](const Newcomer& document) {
    return std::pair(document.hashes.normalised, document.id);
  });
  const bool has_others =
      db.integer("SELECT 1 FROM documents LIMIT 1 OFFSET ?", newcomers.size()).has_value();
  Statement copies = db.query(copies_sql);
  Mover mover(db);
  std::vector<Group> in_test;
  for (Group rest = newcomers; !rest.empty();) {
    const Group group(rest.begin(), std::ranges::find_if(rest, [&](const Newcomer& other) {
                        return other.hashes.normalised != rest[0].hashes.normalised;
                      }));
    rest = rest.subspan(group.size());
    const auto pick = std::ranges::find_if(
        group, [](const Newcomer& document) { return document.picked_at_random.has_value(); });
    const bool is_picked = pick != group.end();
    auto stored = has_others ? split_of_stored_copies(copies, group) : std::nullopt;
    if (is_picked && stored != "train" && stored != "test") stored.reset();
    const std::string_view split = stored ? *stored : first_split(is_picked ? *pick : group[0]);
    for (const Newcomer& document : group) mover.move(document, first_split(document), split);
    // A random pick of an unknown category is a real miss, which the test split must count.
    if (!stored && !is_picked && split == "test") in_test.push_back(group);
  }
  train_every_category(db, std::move(in_test), mover);
  return std::move(mover.moves);
}

std::vector<Move> settle_blank_labels(Connection& db, std::span<const std::int64_t> ids) {
  Statement blank = db.query(fmt::format(
      "SELECT split, automatic_split FROM documents WHERE id = ? AND split IN ('train', 'test') "
      "AND NOT {}",
      is_labelled_sql));
  Statement move = db.query("UPDATE documents SET awaited_split = split, split = ? WHERE id = ?");
  Statement keep = db.query("UPDATE documents SET no_category = 1 WHERE id = ?");
  // Decided per split, so that test labels cannot affect the training documents.
  std::map<std::string, bool> multi_label;
  std::vector<Move> moves;
  for (const std::int64_t id : ids) {
    if (!blank.with(id).next()) continue;
    const std::string split(blank.text(0));
    const bool automatic = blank.integer(1) != 0;
    blank.reset();
    if (!automatic && !multi_label.contains(split)) multi_label[split] = is_multi_label(db, split);
    if (!automatic && multi_label[split]) {
      keep.with(id).run();
    } else {
      move.with(unlabelled_split, id).run();
      moves.push_back({split, std::string(unlabelled_split)});
    }
  }
  return moves;
}

void give_split(Connection& db, std::int64_t id, const Placement& placement) {
  db.run(
      "UPDATE documents SET split = ?, awaited_split = nullif(?, ''), automatic_split = 0 WHERE id "
      "= ?",
      placement.split, std::string(placement.awaited), id);
}

void await_labels(Connection& db, std::span<const std::int64_t> ids) {
  const auto last_edit = db.integer("SELECT max(rowid) FROM edits").value_or(0);
  Statement move = db.query(
      "UPDATE documents SET awaited_split = split, split = ? "
      "WHERE id = ? AND split IN ('train', 'test')");
  for (const std::int64_t id : ids) move.with(unlabelled_split, id).run();
  // Otherwise `refresh` would treat these moves as the user's choice of split.
  db.run("UPDATE edits SET changed = 'labels' WHERE rowid > ? AND changed = 'split'", last_edit);
}

void assign_splits(Connection& db) {
  db.run(
      "UPDATE documents SET automatic_split = 0 WHERE automatic_split "
      "AND id IN (SELECT document_id FROM edits WHERE changed = 'split')");
  tidy_splits(db);
  // Moving an example of no category to `unlabelled` clears its `no_category` flag.
  db.run(
      "UPDATE documents SET no_category = 0 WHERE id IN (SELECT document_id FROM edits "
      "WHERE changed = 'split') AND +split = ? AND no_category AND NOT EXISTS ("
      "SELECT 1 FROM edits WHERE document_id = id AND changed = 'labels')",
      unlabelled_split);
  db.run(
      fmt::format(
          "UPDATE documents SET split = awaited_split WHERE id IN (SELECT document_id FROM edits) "
          "AND split = ? AND awaited_split NOT NULL AND {}",
          is_labelled_sql),
      unlabelled_split);
  db.run(
      "UPDATE documents SET awaited_split = NULL WHERE id IN (SELECT document_id FROM edits) "
      "AND split IS NOT ? AND awaited_split NOT NULL",
      unlabelled_split);

  std::vector<Newcomer> newcomers;
  std::vector<std::pair<std::int64_t, std::string_view>> placements;
  for (Statement waiting = db.query(
           fmt::format(
               "SELECT id, text_hash, copy_hash, {0}, p.at_random FROM documents AS d "
               "LEFT JOIN label_picks AS p ON p.document_id = d.id "
               "WHERE id IN (SELECT document_id FROM edits) AND (split IS NULL OR (split = ? "
               "OR split NOT IN ('train', 'test') AND p.at_random NOT NULL AND {0}) AND EXISTS ("
               "  SELECT 1 FROM edits WHERE document_id = d.id AND changed = 'labels')) "
               "AND awaited_split IS NULL",
               is_labelled_sql),
           unlabelled_split);
       waiting.next();) {
    Newcomer document{waiting.integer(0),
                      {static_cast<std::uint64_t>(waiting.integer(1)),
                       static_cast<std::uint64_t>(waiting.integer(2))}};
    const bool labelled = waiting.integer(3) != 0;
    if (!waiting.is_null(4)) document.picked_at_random = waiting.integer(4) != 0;
    placements.emplace_back(document.id, labelled ? first_split(document) : unlabelled_split);
    if (labelled) newcomers.push_back(document);
  }
  Statement update = db.query("UPDATE documents SET split = ?, automatic_split = 1 WHERE id = ?");
  for (const auto& [id, split] : placements) update.with(split, id).run();
  settle_newcomers(db, std::move(newcomers));
  settle_blank_labels(db, ids_from(db.query("SELECT DISTINCT document_id FROM edits ORDER BY 1")));
}

ProspectiveSplits::ProspectiveSplits(Connection& db) : copies_(db.query(copies_sql)) {}

const std::string& ProspectiveSplits::of(std::int64_t id, const TextHashes& hashes) {
  const auto [known, is_new] = by_copy_hash_.try_emplace(hashes.normalised);
  if (is_new) {
    const Newcomer document{id, hashes};
    known->second = split_of_stored_copies(copies_, {&document, 1})
                        .value_or(std::string(split_by_hash(hashes)));
  }
  return known->second;
}

void splits_changed(Connection& db, const std::set<std::string, std::less<>>& splits) {
  for (const std::string& split : splits) {
    if (split != unlabelled_split) mark_stale(db, "split", split);
    mark_evaluations_of_split_stale(db, split);
  }
  raise_revision(db);
}

}  // namespace fstore
