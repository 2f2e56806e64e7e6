#include "read/table.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "read/header.h"
#include "read/labels.h"
#include "read/limits.h"
#include "read/lists.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

constexpr std::size_t rows_held = 1000;
constexpr std::size_t bytes_held = megabyte / 2;
constexpr std::size_t unmarked_held = 100'000;

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

/// The items of a cell that is a JSON array of strings.
std::optional<std::vector<Item>> texts_in(const Row& row, std::size_t position,
                                          std::string_view cell) {
  const bool is_list = row.holds_json(position) && (cell.starts_with("[\"") || cell == "[]");
  return is_list ? parse_list(cell) : std::nullopt;
}

}  // namespace

Table::Table(Kind kind, const Sink& sink)
    : kind_(kind), sink_(sink), is_test_file_(split_in_name(FileName(sink.name()).stem) == "test") {
  sink.settings.release_rows = [this] {
    const bool header_alone = names_.empty() && sample_.size() == 1 && !sink_.settings.no_header;
    if (sample_.size() > emitted_ && !header_alone) start(false);
  };
}

void Table::add_column(std::string name) {
  if (names_.size() == max_columns) {
    fail("{}: a file may have {} columns and this has more; keep those you need", sink_.name(),
         max_columns);
  }
  names_.push_back(std::move(name));
  started_ = false;
}

void Table::add(Row& row) {
  const std::size_t number = kind_ == Kind::sheet ? row.line : ++rows_added_;
  const auto skipped = sink_.settings.skip_rows;
  if (skipped && number >= skipped->first && number <= skipped->second) return;
  if (kind_ != Kind::named && std::ranges::all_of(row.cells, is_blank)) return;
  if (started_) return emit(row);
  for (const std::string& cell : row.cells) held_bytes_ += cell.size();
  sample_.push_back(std::move(row));
  const std::size_t held = sample_.size() - emitted_;
  if (held >= rows_held || (held_bytes_ >= bytes_held && held > 1)) start(false);
}

void Table::finish() {
  if (sample_.size() > emitted_) start(true);
  if (no_labels_yet_) std::rethrow_exception(no_labels_yet_);
  release(false);
  if (last_) pass_on(std::move(*last_));
  for (Record& record : withheld_) {
    record.labels.clear();
    record.has_label_column = false;
    sink_.emit(std::move(record), record.line);
  }
  if (documents_ > 0 && !any_text_ && !columns_.text.empty() && !sink_.settings.predicting &&
      !(sink_.settings.updating && !columns_.id.empty())) {
    const std::string blank = fmt::format("{}: the text column \"{}\" is blank in every row",
                                          sink_.name(), excerpt(columns_.text[0].name));
    if (!any_title_) fail("{}; pass --text with another", blank);
    sink_.note(blank + ", which leaves only the titles");
  }
  const auto note = [&](std::size_t count, const std::string& text) {
    if (count > 0) sink_.note(sink_.name() + ": " + text);
  };
  note(withheld_.size(), "every test label is -1, so those documents are unlabelled");
  note(merged_, counted(merged_, "row") +
                    " repeated the id and text of the row before, and gave it only labels");
  note(missing_labels_,
       fmt::format("took {} such as N/A, #REF! or nan as blank; --missing-labels sets which",
                   counted(missing_labels_, "label")));
  note(textless_, fmt::format("{} no text, the first on line {}",
                              counted(textless_, "row has", "rows have"), first_textless_));
  note(repeated_headers_,
       fmt::format("passed over {} of the header", counted(repeated_headers_, "repeat")));
}

void Table::take_header() {
  const std::optional<std::size_t> position = find_header(sample_, sink_);
  if (!position) {
    std::size_t width = sample_[0].cells.size();
    if (kind_ == Kind::sheet) {
      for (const Row& row : sample_) width = std::max(width, row.cells.size());
    }
    for (std::size_t i = 0; i < width; ++i) names_.push_back(column_name(i));
    if (!sink_.settings.no_header)
      sink_.note(sink_.name() + ": found no header, so the first row is a document");
    return;
  }
  if (*position > 0) {
    sink_.note(fmt::format("{}: passed over {} above the header on line {}", sink_.name(),
                           counted(*position, "row"), sample_[*position].line));
  }
  names_ = std::move(sample_[*position].cells);
  sample_.erase(sample_.begin(), sample_.begin() + *position + 1);
  if (sample_.size() > 1 && sample_[1].cell(0).starts_with(R"({"ImportId")")) {
    sample_.erase(sample_.begin(), sample_.begin() + 2);
    sink_.note(sink_.name() + ": passed over the 2 rows that Qualtrics puts under the header");
  }
  repeated_headers_ = std::erase_if(sample_, [&](const Row& row) { return repeats_header(row); });
}

bool Table::reads_sample(const StringMap& options) const {
  Settings settings = sink_.settings;
  parse_options(settings.options(), options);
  settings.read_columns = nullptr;
  const Sink trial{settings, sink_.take, sink_.note, sink_.source, sink_.named_split};
  try {
    const Columns columns = find_columns(names_, sample_, false, trial);
    for (const Row& row : sample_) {
      Record record;
      read_labels(row, columns.label, record, trial);
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

Columns Table::choose_columns(bool whole) {
  no_labels_yet_ = nullptr;
  try {
    return find_columns(names_, sample_, whole, sink_);
  } catch (const Doubt& doubt) {
    ColumnNames remedy;
    for (const auto& [option, value] : doubt.remedy) remedy.push_back({option, value});
    const bool works = !remedy.empty() && reads_sample(doubt.remedy);
    const Error refusal(doubt.what() + (works ? "; try " + as_options(remedy)
                                        : remedy.empty()
                                            ? ""
                                            : "; name the columns with --text and --label"));
    if (kind_ != Kind::named || whole || !reads_sample({{"label", "none"}})) throw Error(refusal);
    no_labels_yet_ = std::make_exception_ptr(refusal);  // the label key may come later
    Settings unlabelled = sink_.settings;
    unlabelled.label = "none";
    return find_columns(names_, sample_, whole, {unlabelled, sink_.take, sink_.note, sink_.source});
  }
}

void Table::start(bool whole) {
  if (kind_ != Kind::named) take_header();
  const Columns before = std::exchange(columns_, choose_columns(whole));
  for (const auto role : {&Columns::text, &Columns::label}) {
    if ((before.*role).empty() ||
        std::ranges::equal(before.*role, columns_.*role, {}, &Column::name, &Column::name))
      continue;
    fail(
        "{}: a key that first comes late in the file suits better than \"{}\"; name the columns "
        "with --text and --label",
        sink_.name(), excerpt((before.*role)[0].name));
  }
  const bool is_told = sink_.settings.text.empty() && sink_.settings.predicting;
  if (is_told && normal_name(columns_.names[0].value) != "text")
    sink_.note(sink_.name() + ": reading " + as_options({columns_.names[0]}));
  if (are_flags(columns_.label) && !sink_.settings.predicting)
    sink_.note(sink_.name() + ": the label columns say yes or no, so their names are the labels");
  shared_names_ = std::make_shared<const Cells>(names_);
  taken_ = std::make_shared<const ColumnNames>(columns_.names);
  meta_keys_.clear();
  std::set<std::string> used;
  for (const std::size_t position : columns_.others) {
    std::string key(trim_spaces(names_[position]));
    if (key.empty()) key = column_name(position);
    while (!used.insert(key).second) key += fmt::format("_{}", position + 1);
    meta_keys_.push_back(json_quote(key));
  }
  only_ticks_ = are_flags(columns_.label) && !columns_.text.empty();
  const bool is_binary = !columns_.verdict.empty() && columns_.label.size() == 1 &&
                         columns_.label[0].distinct == 1 && columns_.label[0].containers == 0;
  sole_label_ = is_binary && !sample_.empty() ? columns_.label[0].value_in(sample_[0]) : "";
  for (const Row& row : sample_) {
    for (const Column& flag : columns_.label)
      only_ticks_ = only_ticks_ && flag_in(trim(flag.value_in(row))).value_or(true);
    if (columns_.text.size() != 1 || sink_.settings.predicting) continue;
    // A list of single words is the tokens of one text.
    if (const auto texts = texts_in(row, columns_.text[0].position, columns_.text[0].value_in(row)))
      lists_texts_ = lists_texts_ || std::ranges::any_of(*texts, is_wordy, &Item::value);
  }
  started_ = true;
  for (Row row : std::span(sample_).subspan(emitted_)) emit(row);
  // The first sample is kept, so that a late column does not upset the choice of the others.
  sample_.resize(
      std::min(sample_.size(), emitted_ == 0 || sink_.settings.predicting ? rows_held : emitted_));
  emitted_ = sample_.size();
  held_bytes_ = 0;
}

/// `fstore export` writes no_category for a document that is known to be in no category.
bool Table::says_no_category(const Row& row, std::size_t position) const {
  return names_[position] == "no_category" && row.cells[position] == "true";
}

/// Whether the row has an empty list of labels, or no tick among flags that cannot say no.
bool Table::implies_no_category(const Row& row) const {
  const auto has = [&](std::string_view name) { return std::ranges::count(names_, name) != 0; };
  // doccano and `fstore export` write an empty list for a document that is not labelled yet.
  const bool is_export = kind_ == Kind::named && columns_.verdict.empty() && has("id") &&
                         (has("label") || (has("split") && has("title") && has("labels")));
  return !columns_.label.empty() && std::ranges::all_of(columns_.label, [&](const Column& column) {
    const std::string cell(trim(column.value_in(row)));
    if (cell.empty()) return only_ticks_;
    return !is_export && (is_one_of(cell, "[] () set()") || cell.starts_with("array([]"));
  });
}

std::string Table::meta_of(const Row& row) const {
  std::string meta;
  for (std::size_t i = 0; i < meta_keys_.size(); ++i) {
    const std::size_t position = columns_.others[i];
    const std::string& cell = row.cells[position];
    if (cell.empty() || says_no_category(row, position)) continue;
    const bool is_json = row.holds_json(position);
    // A lone `meta` object, as `fstore export` writes it, is kept without further nesting.
    if (is_json && names_[position] == "meta" && cell.starts_with('{') &&
        std::ranges::all_of(columns_.others, [&](std::size_t other) {
          return other == position || names_[other] == "no_category";
        }))
      return cell;
    meta += meta.empty() ? '{' : ',';
    meta += meta_keys_[i] + ':';
    meta += is_json ? cell : json_quote(cell);
  }
  if (!meta.empty()) meta += '}';
  return meta;
}

/// Files that were joined end to end repeat the header, with its byte order mark if it had one.
bool Table::repeats_header(const Row& row) const {
  return kind_ != Kind::named && names_.size() > 1 && row.cells.size() == names_.size() &&
         std::equal(names_.begin() + 1, names_.end(), row.cells.begin() + 1) &&
         replace_all(trim_spaces(row.cells[0]), "\"", "") == trim_spaces(names_[0]);
}

void Table::emit(Row& row) {
  // A row may have more or fewer cells than the header, if the unmatched cells or names are blank.
  const Cells& longer = row.cells.size() > names_.size() ? row.cells : names_;
  if (kind_ == Kind::delimited &&
      !std::all_of(longer.begin() + std::min(row.cells.size(), names_.size()), longer.end(),
                   is_blank)) {
    fail(
        "{}:{}: expected {}, found {}; put quotes around text that holds the delimiter or a line "
        "break, or leave the row out with --skip-rows",
        sink_.name(), row.line, counted(names_.size(), "field"), row.cells.size());
  }
  row.cells.resize(names_.size());
  if (repeats_header(row)) {
    ++repeated_headers_;
    return;
  }
  const bool predicting = sink_.settings.predicting;
  Record record;
  record.line = row.line;
  record.taken = taken_;
  if (predicting) {
    record.columns = shared_names_;
    record.cells = row.cells;
  }
  for (const Column& id : columns_.id)
    record.key = without_zero_fraction(trim_spaces(id.value_in(row)));
  for (const Column& split : columns_.split) record.split = normal_split(split.value_in(row));
  for (const Column& title : columns_.title) record.title = title.value_in(row);
  const bool rejected =
      !columns_.verdict.empty() && is_one_of(columns_.verdict[0].value_in(row), "reject ignore");
  record.has_label_column = (!columns_.label.empty() || no_labels_yet_) && !rejected;
  try {
    if (!rejected) missing_labels_ += read_labels(row, columns_.label, record, sink_) * !predicting;
  } catch (const Error&) {
    if (!predicting) throw;  // a prediction needs no label
  }
  for (const std::size_t position : columns_.others) {
    if (says_no_category(row, position)) record.in_no_category = record.labels.empty();
  }
  if (!sole_label_.empty() && columns_.verdict[0].value_in(row) == "reject" &&
      columns_.label[0].value_in(row) == sole_label_) {
    record.in_no_category = record.by_flags = true;
    record.denied = {sole_label_};
  }
  only_ticks_ = only_ticks_ && record.denied.empty();
  const bool is_implied = record.labels.empty() && !record.in_no_category && !rejected &&
                          record.split != "unlabelled" && implies_no_category(row);
  record.meta = meta_of(row);
  for (const Column& text : columns_.text) {
    if (&text != columns_.text.data()) {
      record.text += '\n' + text.value_in(row);
    } else {
      record.text = text.path.empty() ? std::move(row.cells[text.position]) : text.value_in(row);
    }
  }
  if (!columns_.text.empty() && is_blank(record.text) && is_blank(record.title) && textless_++ == 0)
    first_textless_ = row.line;
  ++documents_;
  any_text_ = any_text_ || !is_blank(record.text);
  any_title_ = any_title_ || !is_blank(record.title);
  if (predicting) return sink_.emit(std::move(record), row.line);
  const auto texts =
      lists_texts_ ? texts_in(row, columns_.text[0].position, record.text) : std::nullopt;
  if (!texts) return hold(std::move(record), is_implied);
  record.text.clear();
  for (std::size_t i = 0; i < texts->size(); ++i) {
    Record one = record;
    one.text = (*texts)[i].value;
    if (!one.key.empty()) one.key += fmt::format("-{}", i + 1);
    hold(std::move(one), is_implied);
  }
}

/// A row that only implies "no category" waits for a labelled row, which shows that it was seen.
void Table::hold(Record&& record, bool is_implied) {
  const bool is_marked = record.in_no_category || !record.labels.empty();
  if (is_marked) labelled_splits_.insert(record.split);
  record.in_no_category = record.in_no_category || is_implied;
  unmarked_.push_back(std::move(record));
  if (is_marked || !unmarked_[0].in_no_category || unmarked_.size() == unmarked_held)
    release(is_marked);
}

/// Rows that no labelled row follows stay unlabelled if their split has no label, or if they are an
/// unusually long run without a tick, which is where the labelling stopped.
void Table::release(bool is_marked) {
  if (is_marked) longest_unmarked_ = std::max(longest_unmarked_, unmarked_.size() - 1);
  const bool stopped = are_flags(columns_.label) && unmarked_.size() > 3 * longest_unmarked_;
  for (Record& record : unmarked_) {
    if (!is_marked && (stopped || !labelled_splits_.contains(record.split)))
      record.in_no_category = false;
    merge(std::move(record));
  }
  unmarked_.clear();
}

void Table::merge(Record&& record) {
  if (last_ && last_->key == record.key && last_->text == record.text &&
      last_->title == record.title && last_->split == record.split) {
    for (const std::string& label : record.labels) add_label(*last_, label, sink_, record.line);
    last_->denied.insert(last_->denied.end(), record.denied.begin(), record.denied.end());
    last_->by_flags = last_->by_flags || record.by_flags;
    last_->has_label_column = last_->has_label_column || record.has_label_column;
    last_->in_no_category =
        (last_->in_no_category || record.in_no_category) && last_->labels.empty();
    ++merged_;
    return;
  }
  if (last_) pass_on(*std::exchange(last_, std::nullopt));
  if (record.key.empty() || (columns_.label.empty() && !no_labels_yet_))
    return pass_on(std::move(record));
  last_ = std::move(record);
}

void Table::pass_on(Record&& record) {
  const std::string split = sink_.split_for(record.split);
  const bool is_test = split == "test" || (split.empty() && is_test_file_);
  if (may_withhold_ && !record.labels.empty() && is_test) {
    may_withhold_ = record.labels.size() == 1 && is_withheld(record.labels[0]);
    if (may_withhold_) return withheld_.push_back(std::move(record));
    for (Record& held : std::exchange(withheld_, {})) sink_.emit(std::move(held), held.line);
  }
  sink_.emit(std::move(record), record.line);
}

}  // namespace fstore::reading
