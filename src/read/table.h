#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "read/columns.h"
#include "read/settings.h"

namespace fstore::reading {

/// Turns rows of cells, from a file or from anywhere else, into records. It holds the first rows
/// back as a sample to choose the header and the columns by, so `finish` must be called.
class Table {
 public:
  enum class Kind {
    delimited,  // the names are in a row, and every row has their width
    sheet,      // the names are in a row, and a row's width means nothing
    named,      // the names come from `add_column`
  };

  Table(Kind kind, const Sink& sink);
  ~Table() { sink_.settings.release_rows = nullptr; }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// Earlier rows have a blank in the new column.
  void add_column(std::string name);

  /// May take the cells' contents. Empty rows are passed over.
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
  void merge(Record&& record);
  void pass_on(Record&& record);

  Kind kind_;
  const Sink& sink_;
  bool is_test_file_;
  Cells names_;
  std::vector<Row> sample_;
  std::size_t emitted_ = 0;  // of the sample's rows
  std::size_t held_bytes_ = 0;
  bool started_ = false;  // whether the columns are chosen for the present names
  Columns columns_;
  Cells meta_keys_;  // for each of the other columns, as JSON and distinct
  std::shared_ptr<const Cells> shared_names_;
  std::shared_ptr<const ColumnNames> taken_;
  std::exception_ptr no_labels_yet_;  // the refusal, should their column never come
  std::optional<Record> last_;    // held back, since the next row may have another of its labels
  std::vector<Record> withheld_;  // the test records so far, for as long as each is labelled -1
  bool may_withhold_ = true;
  bool any_text_ = false, any_title_ = false;
  std::size_t rows_added_ = 0, documents_ = 0, merged_ = 0, missing_labels_ = 0;
  std::size_t repeated_headers_ = 0, textless_ = 0, first_textless_ = 0;
};

}  // namespace fstore::reading
