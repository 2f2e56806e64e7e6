#include "api/ingest_summary.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "base/error.h"
#include "base/strings.h"
#include "read/names.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr std::int64_t fewest_to_judge = 20;

/// Warnings about suspicious category names, at most one of each kind.
std::vector<std::string> doubts_about(const CategoryNames& categories) {
  const auto& names = categories.by_folded();
  const auto is_category = [&](std::string_view name) { return names.contains(trim(name)); };
  std::string missing;
  std::string joined;
  std::string stopped;
  for (const auto& [folded, spelling] : names) {
    if (spelling == "NA")
      missing = "'NA' is kept as a category; if it means no label, pass --missing-labels NA";
    for (const std::string_view separator : {",", ";", "#", "/", "+", "&", " "}) {
      const std::vector<std::string_view> parts = split(folded, separator);
      if (parts.size() < 2 || !std::ranges::all_of(parts, is_category)) continue;
      joined = fmt::format(
          "'{}' is one category, though its parts are categories too; to split such cells, ingest "
          "into a new store with --label-separator '{}'",
          reading::excerpt(spelling), separator);
    }
    if (folded.ends_with('.') && is_category(folded.substr(0, folded.size() - 1))) {
      stopped = fmt::format("'{}' differs from another category only by its full stop",
                            reading::excerpt(spelling));
    }
  }
  std::vector<std::string> doubts{missing, joined, stopped};
  std::erase(doubts, "");
  return doubts;
}

/// Stops at the first document that differs, so it is quick on a sound store of any size.
bool all_have_every_category(Connection& db, std::int64_t categories) {
  return !db.integer(
      "SELECT 1 FROM (SELECT split, (SELECT count(*) FROM labels WHERE document_id = id) AS labels "
      "FROM documents) WHERE labels < ? AND (labels > 0 OR split IS NOT 'unlabelled') LIMIT 1",
      categories);
}

std::int64_t labelled_documents(Connection& db, std::int64_t limit) {
  return db.integer("SELECT count(*) FROM (SELECT DISTINCT document_id FROM labels LIMIT ?)", limit)
      .value_or(0);
}

}  // namespace

Summariser::Summariser(Connection& db) : db_(db), before_(db) {}

void Summariser::add(const Record& record) {
  if (record.taken && std::ranges::find(columns_, *record.taken) == columns_.end())
    columns_.push_back(*record.taken);
  for (const std::string& label : record.labels) ++counts_[label];
  labelled_ += !record.labels.empty();
}

IngestSummary Summariser::finish() {
  IngestSummary summary{columns_};
  CategoryNames now(db_, true);
  std::map<std::string_view, std::size_t> counts;
  // A skipped row may name a category that the store does not have.
  CategoryNames spellings(db_);
  for (const auto& [label, count] : counts_) counts[spellings.spelling(label)] += count;
  for (const auto& [name, count] : counts) {
    summary.categories.push_back({std::string(name), count});
    if (before_.size() > 0 && db_.integer("SELECT 1 FROM labels WHERE category = ?", name) &&
        !before_.by_folded().contains(fold_case(name, label_casing(db_))))
      summary.new_categories.emplace_back(name);
  }
  std::ranges::stable_sort(summary.categories, std::greater(), &IngestSummary::Category::documents);
  summary.stored_categories = now.size();
  if (now.size() > before_.size()) summary.doubts = doubts_about(now);
  if (labelled_ == 0) return summary;

  const auto categories = static_cast<std::int64_t>(now.size());
  const std::int64_t documents = labelled_documents(db_, 2 * categories + fewest_to_judge);
  if (documents < fewest_to_judge) return summary;
  const std::string example = reading::excerpt(summary.categories[0].name);
  if (all_have_every_category(db_, categories)) {
    fail(
        "every document would have the same labels, such as '{}'; name the labels' column with "
        "--label, or ingest the files of all the categories together",
        example);
  }
  const auto labels =
      db_.integer("SELECT count(*) FROM (SELECT 1 FROM labels LIMIT ?)", 2 * categories);
  if (10 * categories > 9 * labels.value_or(0)) {
    fail(
        "nearly every document would have a category to itself, such as '{}'; name the labels' "
        "column with --label, or split its cells with --label-separator",
        example);
  }
  return summary;
}

}  // namespace fstore
