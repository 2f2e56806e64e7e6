#include "store/slice_rows.h"

#include <algorithm>

#include "read/lists.h"
#include "store/categories.h"
#include "store/documents.h"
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

/// A category keeps the spelling that a stored model or slice has, even if the document that gave
/// it is gone. So a few documents can be read again without the rest.
std::vector<std::string> with_stored_spellings(Connection& db, const Slice& slice,
                                               std::vector<std::string> spellings) {
  const auto add = [&](std::string_view owners, std::string_view categories) {
    for (Statement owner = db.query(owners); owner.next();) {
      if (!slice.has_same_target({.target = std::string(owner.text(1))})) continue;
      std::ranges::move(db.texts(categories, owner.integer(0)), std::back_inserter(spellings));
    }
  };
  add("SELECT model_id, target FROM model_slices WHERE target NOT NULL ORDER BY 1",
      "SELECT category FROM model_categories WHERE model_id = ?");
  add("SELECT id, target FROM slices WHERE target NOT NULL ORDER BY 1",
      "SELECT own.value FROM (SELECT DISTINCT categories FROM slice_documents WHERE slice_id = ?), "
      "json_each(categories) AS own");
  return spellings;
}

std::vector<std::int64_t> ids_where(Connection& db, const std::string& condition,
                                    std::string_view among) {
  refuse_ambiguous_names(db, condition);
  return ids_from(db.query(ids_where_sql(db, condition, among) + " ORDER BY id"));
}

/// The words of the slice's SQL, as `plain_name` gives them.
std::vector<std::string> names_in_slice(const Slice& slice) {
  std::vector<std::string> names;
  for (const std::string& sql : {slice.where.value_or(""), slice.target.value_or("")})
    std::ranges::transform(sql_tokens(sql), std::back_inserter(names), plain_name);
  return names;
}

}  // namespace

std::optional<std::uint32_t> ColumnLabels::row_of(std::int64_t id) const {
  const auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) return std::nullopt;
  return found - ids.begin();
}

ColumnLabels read_as_labels(Connection& db, std::string_view column,
                            const std::vector<std::string>& spellings, std::string_view among) {
  CategoryNames names(label_casing(db));
  for (const std::string& spelling : spellings) names.spelling(spelling);
  ColumnLabels result;
  std::vector<std::vector<std::string>> of_document;
  for (Query rows = values_of(db, column, among); rows.next();) {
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

SliceRows read_slice(Connection& db, const Slice& slice, const std::vector<std::string>& spellings,
                     std::string_view among) {
  std::vector<std::int64_t> chosen;
  if (slice.where) chosen = for_option("where", [&] { return ids_where(db, *slice.where, among); });
  ColumnLabels values;
  if (slice.target) {
    for_option("target", [&] {
      values =
          read_as_labels(db, *slice.target, with_stored_spellings(db, slice, spellings), among);
      if (among == every_document) require_recurring_values(values, *slice.target);
    });
  }

  SliceRows rows{slice, {}, {values.labels.categories}};
  ProspectiveSplits prospective(db);
  Statement all = db.query(fmt::format(
      "SELECT id, text_hash, split, awaited_split, copy_hash FROM documents WHERE {} ORDER BY id",
      among));
  while (all.next()) {
    const std::int64_t id = all.integer(0);
    std::string_view split = all.text(2);
    // This comes before the condition, so that a copy outside the slice decides as it would inside.
    if (slice.target && split == unlabelled_split) {
      const TextHashes hashes{static_cast<std::uint64_t>(all.integer(1)),
                              static_cast<std::uint64_t>(all.integer(4))};
      split = all.is_null(3) ? std::string_view(prospective.of(id, hashes)) : all.text(3);
    }
    if (slice.where && !std::ranges::binary_search(chosen, id)) continue;
    if (slice.target) {
      const auto row = values.row_of(id);
      rows.labels.of_row.add_row(row ? values.labels.of_row[*row]
                                     : std::span<const std::uint32_t>());
      if (!row) split = unlabelled_split;
    }
    rows.documents.push_back({id, all.integer(1), std::string(split)});
  }
  return rows;
}

bool can_change_without_edits(Connection& db, const Slice& slice) {
  // The triggers log a change in these columns of `documents`, and in no other.
  const std::vector<std::string> unwatched = db.texts(
      "SELECT lower(name) FROM pragma_table_xinfo('documents') "
      "WHERE name NOT IN ('id', 'title', 'text', 'split', 'no_category', 'meta')");
  std::string before;
  for (const std::string& name : names_in_slice(slice)) {
    const bool reads_table = name == "select" || (before == "in" && name != "(");
    const bool reads_clock =
        name == "(" && is_one_of(before, "date time datetime julianday unixepoch strftime random");
    if (reads_table || reads_clock || name.starts_with("current_") ||
        (name.starts_with("fs_") && name != "fs_period") ||
        std::ranges::count(unwatched, name) != 0)
      return true;
    before = name;
  }
  return false;
}

bool reads_order_of_dates(const Slice& slice) {
  return std::ranges::count(names_in_slice(slice), "fs_period") != 0;
}

}  // namespace fstore
