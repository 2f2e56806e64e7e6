#include "store/datasets.h"

#include <algorithm>
#include <cmath>

#include "base/interner.h"
#include "base/parallel.h"
#include "store/embeddings.h"
#include "store/format.h"

namespace fstore {

namespace {

/// Fills `sorted` with the names in byte order. Returns the new position of each interned name.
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

Labels load_labels(Database db, std::span<const std::int64_t> ids) {
  Query query = db.query(
      "SELECT document_id, category FROM labels WHERE document_id BETWEEN ? AND ? "
      "ORDER BY document_id, category");
  Interner names;
  Labels labels;
  bool has_row = !ids.empty() && query.with(ids.front(), ids.back()).next();
  for (const std::int64_t id : ids) {
    for (std::int64_t at = 0; has_row && (at = query.integer(0)) <= id; has_row = query.next()) {
      if (at == id) labels.of_row.items.push_back(names.add(query.text(1)));
    }
    labels.of_row.end_row();
  }
  const Indices positions = sort_names(names, labels.categories);
  for (std::uint32_t& category : labels.of_row.items) category = positions[category];
  return labels;
}

Query extras_query(Database db, const std::string& view) {
  try {
    return db.query(fmt::format(
        "SELECT v.document_id, v.feature, v.value FROM {} AS v WHERE v.document_id BETWEEN ? AND ?",
        quote_name(view)));
  } catch (const SqlError& error) {
    fail("expected '{}' to be a view of (document_id, feature, value): {}", view, error.what());
  }
}

/// The value must be a number, or text that parses as a number. NULL counts as 0.
float extra_value(const Query& row, const std::string& view) {
  const Value value = row.value(2);
  const auto* text = std::get_if<std::string>(&value);
  const auto number = static_cast<float>(
      text == nullptr ? row.real(2) : number_in<double>(trim(row.text(2))).value_or(NAN));
  if (std::isfinite(number)) return number;
  fail("{}: feature '{}' of document {}: expected a number as its value, found '{:.40}'", view,
       row.text(1), row.integer(0), row.text(2));
}

/// The rows are grouped here, which is several times faster than having SQLite sort them.
Extras load_extras(Database db, const std::string& view, std::span<const std::int64_t> ids) {
  Query query = extras_query(db, view);
  Interner names;
  std::vector<std::vector<Extras::Cell>> rows(ids.size());
  if (!ids.empty()) query.with(ids.front(), ids.back());
  for (auto at = ids.begin(); query.next();) {
    const std::int64_t id = query.integer(0);
    if (at == ids.end() || *at != id) at = std::ranges::lower_bound(ids, id);
    if (at == ids.end() || *at != id || query.is_null(1)) continue;
    rows[at - ids.begin()].push_back({names.add(query.text(1)), extra_value(query, view)});
  }
  Extras extras;
  const Indices positions = sort_names(names, extras.names);
  parallel_ranges(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (auto& row : std::span(rows).subspan(begin, end - begin)) {
      for (Extras::Cell& cell : row) cell.name = positions[cell.name];
      std::ranges::sort(row, {},
                        [](Extras::Cell cell) { return std::pair(cell.name, cell.value); });
    }
  });
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i == 0 || row[i].name != row[i - 1].name) extras.of_row.items.push_back({row[i].name, 0});
      extras.of_row.items.back().value += row[i].value;
    }
    extras.of_row.end_row();
  }
  return extras;
}

}  // namespace

std::string_view dataset_columns(Database db) {
  // The extension reads a store of format 1 without upgrading it.
  return format_of(db) == 1 ? "id, text_hash, text_hash" : "id, text_hash, copy_hash";
}

std::shared_ptr<Dataset> load_dataset(Database db, Query documents,
                                      std::shared_ptr<CorpusLoader> loader) {
  auto dataset = std::make_shared<Dataset>();
  std::vector<TextHashes> hashes;
  while (documents.next()) {
    dataset->ids.push_back(documents.integer(0));
    hashes.push_back({static_cast<std::uint64_t>(documents.integer(1)),
                      static_cast<std::uint64_t>(documents.integer(2))});
  }
  dataset->set_hashes(std::move(hashes));
  const std::span<const std::int64_t> ids = dataset->ids;
  dataset->labels = load_labels(db, ids);
  dataset->load_corpus = [ids, loader = std::move(loader)](const Analysis& analysis) {
    return loader->load(analysis, ids);
  };
  dataset->load_extras = [db, ids](const std::string& view) { return load_extras(db, view, ids); };
  dataset->load_vectors = [db, ids](const VectorSource& source, const Indices& rows) {
    std::vector<std::int64_t> wanted;
    wanted.reserve(rows.size());
    for (const std::uint32_t row : rows) wanted.push_back(ids[row]);
    return load_vectors(db, source, wanted);
  };
  return dataset;
}

}  // namespace fstore
