#include <algorithm>
#include <map>

#include "api/label/label.h"
#include "api/label/listed_categories.h"
#include "api/label/row_matcher.h"
#include "read/names.h"
#include "store/column_names.h"
#include "store/documents.h"
#include "store/refresh.h"
#include "store/renames.h"

namespace fstore {

namespace {

struct GivenLabels {
  Labelling labelling;
  std::string place;  // of its row
};

/// The labels of each document, by its id.
using Sheet = std::map<std::int64_t, GivenLabels>;

Sheet read_sheet(Connection& db, const std::vector<std::string>& paths,
                 const LabelFileOptions& options, LabelCounts& counts) {
  ReadOptions read = options.read;
  read.split_column = "none";
  // A spreadsheet may save in a local encoding, which matters only if it reaches a label.
  read.replace_invalid = true;
  // A batch's own columns come before any that the documents were ingested from.
  ColumnNames columns = load_column_names(db);
  columns.insert(columns.end(), {{"id", "id"}, {"label", "label"}});
  CategoryNames names = known_categories(db, recipe_for_labels(db, {}));
  Renames renames(db);
  LabelEditor editor(db);
  RowMatcher matcher(db, options.prefix);
  Sheet sheet;
  bool has_labels = false;
  const auto take = [&](Record&& row) {
    has_labels = has_labels || row.has_label_column;
    const bool is_blank = row.labels.empty() && !row.in_no_category;
    const std::optional<std::int64_t> id = is_blank ? std::nullopt : matcher.find(row);
    if (!id) {
      ++counts.skipped;
      return;
    }
    for (const std::string& label : row.labels) {
      if (options.read.replace_invalid || label.find("\uFFFD") == npos || names.find(label))
        continue;
      fail(
          "{}: the label '{}' is not in UTF-8; save the file as CSV UTF-8, or name its encoding "
          "with --encoding",
          place_of(row), label);
    }
    renames.follow(row);
    const GivenLabels given{labelling_from(row, editor.stored(*id), names), place_of(row)};
    const GivenLabels& first = sheet.emplace(*id, given).first->second;
    if (first.labelling != given.labelling) {
      fail(
          "{}: {} gives the document '{}' another label; keep one of the rows, or write both "
          "labels in one cell as A|B",
          given.place, first.place, reading::excerpt(DocumentReader(db)[*id].key));
    }
  };
  read_records(paths, read, Purpose::update, take, send_note, &columns);
  if (!has_labels && counts.skipped != 0)
    fail("{}: cannot tell which column has the labels; name it with --label", source_of(paths));
  matcher.finish();
  renames.note_followed();
  return sheet;
}

/// Names every new category, because a typing error would otherwise pass as one.
std::vector<std::string> note_new_categories(const Sheet& sheet, const CategoryNames& known) {
  std::map<std::string, std::size_t> sizes;
  for (const auto& [id, given] : sheet) {
    for (const std::string& category : given.labelling.categories) ++sizes[category];
  }
  std::erase_if(sizes, [&](const auto& entry) { return known.find(entry.first).has_value(); });
  // A slip may also be for a commoner category that is itself new.
  std::vector<std::pair<std::string, std::size_t>> largest_first(sizes.begin(), sizes.end());
  std::ranges::stable_sort(largest_first, std::greater(),
                           &std::pair<std::string, std::size_t>::second);
  CategoryNames earlier = known;
  std::vector<std::string> names;
  std::vector<std::string> shown;
  std::vector<std::string> doubts;
  constexpr std::size_t most_doubts = 20;
  for (const auto& [name, size] : largest_first) {
    names.push_back(name);
    shown.push_back(fmt::format("'{}' ({})", name, with_commas(size)));
    if (doubts.size() == most_doubts) continue;
    if (const std::vector<std::string> alike = earlier.resembling(name); !alike.empty()) {
      doubts.push_back(fmt::format(
          "the new category '{}' looks like '{}'; if it is a slip, run fstore label --rename {}",
          name, alike[0], shell_word(fmt::format("{}={}", name, alike[0]))));
    }
    earlier.spelling(name);
  }
  if (!shown.empty()) {
    note("{} new to the store: {}", counted(shown.size(), "category is", "categories are"),
         some_of(shown, 100));
  }
  for (const std::string& doubt : doubts) send_note(doubt);
  return names;
}

/// One training document with no label or with several makes every model multi-label.
void note_loss_of_single_labels(Store& store, const Sheet& sheet) {
  const auto odd = std::ranges::find_if(
      sheet, [](const auto& entry) { return entry.second.labelling.categories.size() != 1; });
  if (odd == sheet.end()) return;
  const std::shared_ptr<Dataset> training = store.session().training();
  if (training->rows() == 0 || !training->labels.single()) return;
  note(
      "{} gives a document {}, whereas every training document had one; in train, that makes "
      "models multi-label",
      odd->second.place, counted(odd->second.labelling.categories.size(), "label"));
}

}  // namespace

OptionList LabelFileOptions::options() {
  OptionList all = read.options();
  std::erase_if(all, [](const Option& option) { return option.name.starts_with("split"); });
  return all +
         OptionList{text_option("prefix", "TEXT",
                                "The prefix that the documents were ingested with", prefix),
                    flag_option("dry-run", "Show what would change, and change nothing", dry_run)};
}

void LabelCounts::count_labelled(Connection& db, std::int64_t id) {
  DocumentReader documents(db);
  const std::string_view split = documents[id].split;
  ++labelled;
  train += split == "train" ? 1 : 0;
  test += split == "test" ? 1 : 0;
}

LabelCounts label_from_files(Store& store, const std::vector<std::string>& paths,
                             const LabelFileOptions& options) {
  store.start_writing();
  Connection& db = store.db();
  LabelCounts counts;
  const Sheet sheet = read_sheet(db, paths, options, counts);
  if (sheet.empty()) note("{}: no row gives a label to a stored document", source_of(paths));
  counts.new_categories =
      note_new_categories(sheet, known_categories(db, recipe_for_labels(db, {})));
  note_loss_of_single_labels(store, sheet);

  std::vector<std::int64_t> newly_labelled;
  LabelEditor editor(db);
  for (const auto& [id, given] : sheet) {
    const Labelling stored = editor.stored(id);
    if (!stored.is_labelled()) {
      newly_labelled.push_back(id);
    } else {
      ++(stored == given.labelling ? counts.unchanged : counts.changed);
    }
    editor.replace(id, given.labelling);
  }
  close_label_step(db, LabelOrigin::file, source_of(paths));
  refresh(db);
  for (const std::int64_t id : newly_labelled) counts.count_labelled(db, id);
  if (options.dry_run) store.roll_back();
  return counts;
}

}  // namespace fstore
