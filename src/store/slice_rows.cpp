#include "store/slice_rows.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "read/lists.h"
#include "store/categories.h"
#include "store/file_columns.h"
#include "store/splits.h"
#include "store/sql_text.h"

namespace fstore {

namespace {

/// Returns nullopt if the cell is blank.
std::optional<std::vector<std::string>> values_in_cell(std::string_view cell) {
  std::vector<std::string> values;
  const auto add = [&](std::string_view value) {
    if (!trim(value).empty()) values.emplace_back(reading::without_zero_fraction(trim(value)));
  };
  const auto items = reading::is_bracketed(cell) ? reading::parse_list(cell) : std::nullopt;
  if (items) {
    // An object's keys are categories, and its values say yes or no.
    for (const reading::Item& item : *items) {
      if (item.key.empty()) add(item.value);
      if (!item.key.empty() && reading::flag_in(item.value) == true) add(item.key);
    }
    return values;
  }
  for (const std::string_view value : split(cell, "|")) add(value);
  return values.empty() ? std::nullopt : std::optional(std::move(values));
}

void require_recurring_values(const ColumnLabels& values, const std::string& target) {
  constexpr std::size_t enough_to_tell = 20;
  const std::size_t lone = std::ranges::count(values.labels.sizes(), 1U);
  const std::size_t all = values.labels.of_row.items.size();
  if (values.ids.size() < enough_to_tell || 5 * lone <= 4 * all) return;
  fail(
      "'{}' has {} in {}, so they are not categories; name another column, or group the values "
      "with an expression such as \"price > 100\"",
      target, counted(values.labels.categories.size(), "different value"),
      counted(values.ids.size(), "document"));
}

/// A category keeps the spelling that a stored model has, even if the document that gave it is
/// gone.
std::vector<std::string> with_spellings_of_models(Connection& db, const std::string& target,
                                                  std::vector<std::string> spellings) {
  Statement known = db.query(
      "SELECT category FROM model_slices CROSS JOIN model_categories USING (model_id) "
      "WHERE target = ? COLLATE NOCASE ORDER BY model_id",
      target);
  while (known.next()) spellings.emplace_back(known.text(0));
  return spellings;
}

/// The split of each set of copies, by `copy_hash`. These are the rules of `settle_newcomers`.
boost::unordered_flat_map<std::int64_t, std::string> splits_of_copies(Connection& db) {
  boost::unordered_flat_map<std::int64_t, std::string> splits;
  Statement rows = db.query(
      "SELECT copy_hash, text_hash, nullif(ifnull(awaited_split, split), ?) AS placed FROM "
      "documents WHERE copy_hash IN (SELECT copy_hash FROM documents WHERE split = ?1) "
      "ORDER BY placed IS NOT 'train', placed IS NOT 'test', placed IS NULL, id",
      unlabelled_split);
  while (rows.next()) {
    const TextHashes hashes{static_cast<std::uint64_t>(rows.integer(1)),
                            static_cast<std::uint64_t>(rows.integer(0))};
    splits.try_emplace(rows.integer(0), rows.is_null(2)
                                            ? first_placement("", true, true, hashes).split
                                            : rows.text(2));
  }
  return splits;
}

std::vector<std::int64_t> ids_where(Connection& db, const std::string& condition) {
  std::vector<std::int64_t> ids;
  for (Query rows = values_of(db, condition); rows.next();) {
    if (rows.real(1) != 0) ids.push_back(rows.integer(0));
  }
  return ids;
}

}  // namespace

std::optional<std::uint32_t> ColumnLabels::row_of(std::int64_t id) const {
  const auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) return std::nullopt;
  return found - ids.begin();
}

ColumnLabels read_as_labels(Connection& db, std::string_view column,
                            const std::vector<std::string>& spellings) {
  CategoryNames names(label_casing(db));
  for (const std::string& spelling : spellings) names.spelling(spelling);
  ColumnLabels result;
  std::vector<std::vector<std::string>> of_document;
  for (Query rows = values_of(db, column); rows.next();) {
    const std::int64_t id = rows.integer(0);
    if (!is_utf8(rows.text(1))) fail("expected a text or a number, found bytes in document {}", id);
    const auto values = values_in_cell(trim(rows.text(1)));
    if (!values) continue;
    if (result.ids.empty() || result.ids.back() != id) {
      result.ids.push_back(id);
      of_document.emplace_back();
    }
    for (const std::string& value : *values) of_document.back().emplace_back(names.spelling(value));
  }
  result.labels = Labels::of(of_document);
  return result;
}

SliceRows read_slice(Connection& db, const Slice& slice,
                     const std::vector<std::string>& spellings) {
  std::vector<std::int64_t> chosen;
  if (slice.where) chosen = for_option("where", [&] { return ids_where(db, *slice.where); });
  ColumnLabels values;
  boost::unordered_flat_map<std::int64_t, std::string> copy_splits;
  if (slice.target) {
    for_option("target", [&] {
      values =
          read_as_labels(db, *slice.target, with_spellings_of_models(db, *slice.target, spellings));
      require_recurring_values(values, *slice.target);
    });
    copy_splits = splits_of_copies(db);
  }

  SliceRows rows{slice, {}, {values.labels.categories}};
  Statement all =
      db.query("SELECT id, text_hash, split, awaited_split, copy_hash FROM documents ORDER BY id");
  while (all.next()) {
    const std::int64_t id = all.integer(0);
    if (slice.where && !std::ranges::binary_search(chosen, id)) continue;
    std::string_view split = all.text(2);
    if (slice.target) {
      const auto row = values.row_of(id);
      rows.labels.of_row.add_row(row ? values.labels.of_row[*row]
                                     : std::span<const std::uint32_t>());
      if (!row) {
        split = unlabelled_split;
      } else if (split == unlabelled_split) {
        split = all.is_null(3) ? std::string_view(copy_splits[all.integer(4)]) : all.text(3);
      }
    }
    rows.documents.push_back({id, all.integer(1), std::string(split)});
  }
  return rows;
}

bool depends_on_more_than_documents(const Slice& slice) {
  const std::string sql =
      fmt::format("{}\n{}", slice.where.value_or(""), slice.target.value_or(""));
  std::string before;
  for (const std::string_view token : sql_tokens(sql)) {
    const std::string name = plain_name(token);
    const bool reads_table = name == "select" || (before == "in" && name != "(");
    const bool reads_clock =
        name == "(" && is_one_of(before, "date time datetime julianday unixepoch strftime random");
    if (reads_table || reads_clock || name.starts_with("current_") ||
        (name.starts_with("fs_") && name != "fs_period"))
      return true;
    before = name;
  }
  return false;
}

}  // namespace fstore
