#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "read/options.h"

namespace fstore {

/// A column option and its value, such as `text` and "body".
struct ColumnName {
  std::string option;
  std::string value;

  bool operator==(const ColumnName&) const = default;
};

/// Ordered from oldest to most recent.
using ColumnNames = std::vector<ColumnName>;

/// As the user would pass them: "--text body --label topic".
std::string as_options(const ColumnNames& names);

/// One document as a file gives it. All its strings are valid UTF-8.
struct Record {
  std::string key;    // the file's own id for it; empty if it has none
  std::string split;  // "train", "test", another name in lower case, or empty if none is given
  std::string title;
  std::string text;
  std::vector<std::string> labels;  // trimmed, distinct, none empty
  bool has_label_column = false;    // false if the file has no place for labels at all
  bool in_no_category = false;      // explicitly negative, as when all indicator columns are 0
  bool by_flags = false;            // it speaks only of the categories in `labels` and `denied`
  std::vector<std::string> denied;  // the categories whose flags say no
  std::string meta;                 // the other columns as a JSON object; empty if there are none

  std::shared_ptr<const std::string> source;  // the file's name, for messages and provenance
  std::size_t line = 0;                       // the first line in `source`; 0 for a whole file
  std::shared_ptr<const ColumnNames> taken;   // the columns that were read; null if no columns

  /// With `Purpose::predict`: the original row, so that it can be output with the labels added.
  std::shared_ptr<const std::vector<std::string>> columns;
  std::vector<std::string> cells;
};

/// For a message: "news.csv:41".
std::string place_of(const Record& record);

enum class Purpose {
  ingest,   // a label column is expected
  update,   // the same, but a file with ids may lack the text or the labels
  predict,  // labels are optional, and plain text is one document per line
};

/// Streams the documents of the files, folders and archives at `paths` to `take`, in an order that
/// depends only on their names and content. "-" is standard input. Throws at the first error, with
/// its file and line. `note` receives messages about what was skipped or inferred. Column names in
/// `remembered` take priority over conventional names, and the columns read are added to it. When
/// predicting from a pipe, `idle` is called before each wait for input, after every complete record
/// so far has been passed to `take`.
void read_records(const std::vector<std::string>& paths, const ReadOptions& options,
                  Purpose purpose, const std::function<void(Record&&)>& take,
                  const std::function<void(const std::string&)>& note,
                  ColumnNames* remembered = nullptr, const std::function<void()>& idle = {});

}  // namespace fstore
