#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "read/columns.h"
#include "read/settings.h"

namespace fstore::reading {

/// Turns rows of cells from any source into records. The first rows are buffered as a sample for
/// detecting the header and the columns, so `finish` must be called.
class Table {
 public:
  enum class Kind {
    delimited,  // a header row gives the names, and every row must have its width
    sheet,      // a header row gives the names, and rows may have any width
    named,      // the names come from `add_column`
  };

  Table(Kind kind, const Sink& sink);
  ~Table() { sink_.settings.release_rows = nullptr; }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// Earlier rows have a blank in the new column.
  void add_column(std::string name);

  /// May move the cells out of `row`. Skips empty rows.
  void add(Row& row);

  void finish();

 private:
  void start(bool whole);
  void take_header();
  Columns choose_columns(bool whole);
  bool reads_sample(const StringMap& options) const;
  void emit(Row& row);
  bool repeats_header(const Row& row) const;
  bool says_no_category(const Row& row, std::size_t position) const;
  std::string meta_of(const Row& row) const;
  bool implies_no_category(const Row& row) const;
  void hold(Record&& record, bool is_implied);
  void release(bool is_marked);
  void merge(Record&& record);
  void pass_on(Record&& record);

  Kind kind_;
  const Sink& sink_;
  bool is_test_file_;
  Cells names_;
  std::vector<Row> sample_;
  std::size_t emitted_ = 0;  // how many of the sample's rows have been emitted
  std::size_t held_bytes_ = 0;
  bool started_ = false;  // whether the columns are chosen for the present names
  Columns columns_;
  Cells meta_keys_;  // a distinct JSON key for each of `columns_.others`
  std::shared_ptr<const Cells> shared_names_;
  std::shared_ptr<const ColumnNames> taken_;
  std::exception_ptr no_labels_yet_;  // thrown if no label column ever appears
  std::optional<Record> last_;        // buffered, as the next row may add a label to it
  std::vector<Record> withheld_;      // test records, buffered while all are labelled -1
  std::vector<Record> unmarked_;      // buffered from an implied negative until a labelled row
  std::set<std::string> labelled_splits_;
  std::size_t longest_unmarked_ = 0;
  bool only_ticks_ = false;   // the labels are flags, and none has said no
  bool lists_texts_ = false;  // the text column holds lists of texts
  std::string sole_label_;    // set if every verdict in the sample is about this label
  bool may_withhold_ = true;
  bool any_text_ = false, any_title_ = false;
  std::size_t rows_added_ = 0, documents_ = 0, merged_ = 0, missing_labels_ = 0;
  std::size_t repeated_headers_ = 0, textless_ = 0, first_textless_ = 0;
};

}  // namespace fstore::reading
