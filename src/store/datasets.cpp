#include "store/datasets.h"

#include <algorithm>
#include <cmath>

#include "base/interner.h"

namespace fstore {

namespace {

/// Fills `sorted` with the names in byte order, and returns the position there of each number.
Indices sort_names(const Interner& names, std::vector<std::string>& sorted) {
  Indices order = all_rows(names.size());
  std::ranges::sort(order, {}, [&](std::uint32_t number) { return names[number]; });
  Indices positions(names.size());
  for (const std::uint32_t number : order) {
    positions[number] = sorted.size();
    sorted.emplace_back(names[number]);
  }
  return positions;
}

/// A row per id, of `read()` at each of the query's rows whose first column is that id. The query
/// takes the first and the last id, and is in order of id.
template <class Read>
auto group_by_id(Query& query, std::span<const std::int64_t> ids, Read read) {
  Ragged<decltype(read())> rows;
  bool has_row = !ids.empty() && query.with(ids.front(), ids.back()).next();
  for (const std::int64_t id : ids) {
    for (std::int64_t at = 0; has_row && (at = query.integer(0)) <= id; has_row = query.next()) {
      if (at == id) rows.items.push_back(read());
    }
    rows.end_row();
  }
  return rows;
}

Labels load_labels(Database db, std::span<const std::int64_t> ids) {
  Query query = db.query(
      "SELECT document_id, category FROM labels WHERE document_id BETWEEN ? AND ? "
      "ORDER BY document_id, category");
  Interner names;
  Labels labels{{}, group_by_id(query, ids, [&] { return names.add(query.blob(1)); })};
  const Indices positions = sort_names(names, labels.categories);
  for (std::uint32_t& category : labels.of_row.items) category = positions[category];
  return labels;
}

Query extras_query(Database db, const std::string& view) {
  try {
    return db.query(fmt::format(
        "SELECT CAST(v.document_id AS INTEGER), CAST(v.feature AS TEXT), total(v.value), "
        "  max(iif(CAST(v.value AS NUMERIC) <> v.value, quote(v.value), NULL)) "
        "FROM {} AS v WHERE v.document_id BETWEEN ? AND ? AND v.feature IS NOT NULL "
        "GROUP BY 1, 2 ORDER BY 1, 2",
        quote_name(view)));
  } catch (const SqlError& error) {
    fail("expected '{}' to be a view of (document_id, feature, value): {}", view, error.what());
  }
}

Extras load_extras(Database db, const std::string& view, std::span<const std::int64_t> ids) {
  Query query = extras_query(db, view);
  Interner names;
  const auto read = [&] {
    const auto value = static_cast<float>(query.real(2));
    if (!query.is_null(3) || !std::isfinite(value)) {
      fail("{}: feature '{}' of document {}: expected a number as its value, found {:.40}", view,
           query.text(1), query.integer(0), query.text(query.is_null(3) ? 2 : 3));
    }
    return Extras::Cell{names.add(query.text(1)), value};
  };
  Extras extras{{}, group_by_id(query, ids, read)};
  const Indices positions = sort_names(names, extras.names);
  for (Extras::Cell& cell : extras.of_row.items) cell.name = positions[cell.name];
  return extras;
}

}  // namespace

std::shared_ptr<Dataset> load_dataset(Database db, Query documents,
                                      std::shared_ptr<CorpusLoader> loader) {
  auto dataset = std::make_shared<Dataset>();
  while (documents.next()) {
    dataset->ids.push_back(documents.integer(0));
    dataset->text_hashes.push_back(documents.integer(1));
  }
  const std::span<const std::int64_t> ids = dataset->ids;
  dataset->labels = load_labels(db, ids);
  dataset->load_corpus = [ids, loader = std::move(loader)](const Analysis& analysis) {
    return loader->load(analysis, ids);
  };
  dataset->load_extras = [db, ids](const std::string& view) { return load_extras(db, view, ids); };
  return dataset;
}

}  // namespace fstore
