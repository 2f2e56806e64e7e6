#include "store/file_columns.h"

#include <algorithm>

#include "store/format.h"
#include "store/sql_text.h"
#include "text/unicode.h"

namespace fstore {

namespace {

using ColumnList = std::vector<std::string>;

ColumnList ingested_columns(Database db) {
  // The extension reads a store of format 1 without upgrading it.
  return format_of(db) == 1 ? ColumnList() : db.texts("SELECT name FROM meta_columns");
}

std::optional<std::string> column_among(const ColumnList& columns, std::string_view name) {
  auto found = std::ranges::find(columns, name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, fold_case(trim(name)),
                              [](const std::string& column) { return fold_case(trim(column)); });
  }
  return found == columns.end() ? std::nullopt : std::optional(*found);
}

std::optional<std::string> find_file_column(Database db, std::string_view name) {
  const auto ingested = column_among(ingested_columns(db), name);
  return ingested ? ingested : column_among(file_columns(db), name);
}

/// The column that the labels were read from is not in `meta`, but users still know it by name.
bool means_label(Database db, std::string_view name) {
  if (column_among(ingested_columns(db), name)) return false;
  ColumnList names = db.texts("SELECT value FROM column_names WHERE option = 'label'");
  names.emplace_back("label");
  return column_among(names, name).has_value();
}

std::string columns_on_offer(Database db) {
  const ColumnList columns = file_columns(db);
  return columns.empty() ? "the files had no other column"
                         : "the files' other columns are " + some_of(columns, 30);
}

/// What must follow FROM for the expression to find its columns. Its alias is `documents`. If the
/// expression names the label, only the documents `d` that meet `with_label` are in it.
std::string documents_for(Database db, std::string_view expression, std::string_view with_label) {
  constexpr std::string_view unknown = "no such column: ";
  std::string source = "documents";
  std::string added;
  std::string join;
  // SQLite's own parser says which names are columns that it lacks, one at a time.
  for (ColumnList tried;;) {
    std::string problem;
    try {
      // WHERE refuses aggregates and window functions, which are not about one document.
      db.query(fmt::format("SELECT 1 FROM {} WHERE (\n{}\n)", source, expression));
      return source;
    } catch (const SqlError& error) {
      if (!error.is_of_statement()) throw;
      problem = error.what();
    }
    if (!problem.starts_with(unknown))
      fail("expected a column or an SQL expression, found '{}' ({})", expression, problem);
    // Later versions of SQLite put a quoted name in quotes, and add advice.
    std::string name = problem.substr(unknown.size());
    if (name.starts_with('"')) name = name.substr(1, name.rfind('"') - 1);
    const bool is_label = means_label(db, name);
    const auto column = is_label ? std::nullopt : find_file_column(db, name);
    if (std::ranges::count(tried, name) != 0 || (!column && !is_label)) {
      fail("no such column: {}; there are label, title and text, and {}; a text goes in 'quotes'",
           name, columns_on_offer(db));
    }
    tried.push_back(name);
    if (is_label)
      join = fmt::format(" LEFT JOIN labels AS l ON l.document_id = d.id WHERE {}", with_label);
    added +=
        fmt::format(", {} COLLATE NOCASE AS {}",
                    column ? file_column_sql("d.meta", *column) : "l.category", quote_name(name));
    source = fmt::format("(SELECT d.*{} FROM documents AS d{}) AS documents", added, join);
  }
}

}  // namespace

ColumnList file_columns(Database db) {
  return db.texts(
      "SELECT DISTINCT cell.key FROM documents, json_each(iif(json_valid(meta), meta, NULL)) AS "
      "cell WHERE typeof(cell.key) = 'text' ORDER BY 1");
}

void refuse_ambiguous_names(Database db, std::string_view expression) {
  const ColumnList shared = db.texts(
      "SELECT own.name FROM pragma_table_info('documents') AS own "
      "WHERE own.name COLLATE NOCASE IN (SELECT name FROM meta_columns)");
  std::string_view before;
  for (const std::string_view token : sql_tokens(expression)) {
    if (before != "." && std::ranges::count(shared, plain_name(token)) != 0) {
      fail(
          "both your file and the table documents have a column {0}; write meta ->> {1} for the "
          "file's, or documents.{0}",
          plain_name(token), quote_text(file_column_named(db, plain_name(token))));
    }
    before = token;
  }
}

std::string file_column_sql(std::string_view meta, std::string_view name) {
  return fmt::format(
      "(SELECT cell.value FROM json_each(iif(json_valid({0}), {0}, NULL)) AS cell "
      "WHERE cell.key = {1} COLLATE NOCASE AND cell.value <> '')",
      meta, quote_text(name));
}

std::string file_column_named(Database db, std::string_view name) {
  if (auto column = find_file_column(db, name)) return std::move(*column);
  fail("no such column: {}; {}", name, columns_on_offer(db));
}

std::string ids_where_sql(Database db, std::string_view condition, std::string_view among) {
  return fmt::format("SELECT id FROM {} WHERE {} AND (\n{}\n)", documents_for(db, condition, "1"),
                     among, condition);
}

Query values_of(Database db, std::string_view given, std::string_view among) {
  if (trim(given).empty()) fail("expected a column or an SQL expression, found nothing");
  std::string expression(given);
  if (const auto column = column_among(ingested_columns(db), given)) {
    expression = file_column_sql("documents.meta", *column);
  } else if (means_label(db, given)) {
    expression = fmt::format("ifnull({}, '[]')", quote_name(trim(given)));
  } else {
    refuse_ambiguous_names(db, given);
  }
  return db.query(fmt::format("SELECT id, (\n{}\n) FROM {} WHERE {} ORDER BY id", expression,
                              documents_for(db, expression, "l.category NOT NULL OR d.no_category"),
                              among));
}

}  // namespace fstore
