#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "read/options.h"

namespace fstore {

/// An option that chooses columns, such as `text`, and a value of it that names them.
struct ColumnName {
  std::string option;
  std::string value;

  bool operator==(const ColumnName&) const = default;
};

/// The latest comes last.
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
  bool in_no_category = false;      // the file says so, as by a row of flags that are all 0
  std::string meta;                 // the other columns as a JSON object; empty if there are none

  std::shared_ptr<const std::string> source;  // the file's name, for messages and provenance
  std::size_t line = 0;                       // where it starts there; 0 for a whole file
  std::shared_ptr<const ColumnNames> taken;   // the columns that were read; null if it has none

  /// With `Purpose::predict`: the row as the user wrote it, to hand back with labels added.
  std::shared_ptr<const std::vector<std::string>> columns;
  std::vector<std::string> cells;
};

enum class Purpose {
  ingest,   // a label column is expected
  update,   // the same, but a file with ids may lack the text or the labels
  predict,  // labels are optional, and plain text is one document per line
};

/// Streams the documents of the files, folders and archives at `paths` to `take`, in an order that
/// depends only on their names and content. "-" is standard input. Throws at the first fault, with
/// its file and line. `note` is told of what was passed over or decided on the way.
/// Columns that are `remembered` win over the usual names, and those that are read join them.
/// When predicting from a pipe, `idle` is called before each wait for input, once `take` has had
/// every complete record so far.
void read_records(const std::vector<std::string>& paths, const ReadOptions& options,
                  Purpose purpose, const std::function<void(Record&&)>& take,
                  const std::function<void(const std::string&)>& note,
                  ColumnNames* remembered = nullptr, const std::function<void()>& idle = {});

}  // namespace fstore
