#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "read/read.h"

namespace fstore::reading {

using Format = InputFormat;

/// The validated options of one call of `read_records`.
struct Settings : ReadOptions {
  Settings(const ReadOptions& options, Purpose purpose);

  bool predicting, updating;
  std::vector<std::string> missing_marks;
  ColumnNames known_columns;            // remembered from earlier calls
  ColumnNames* read_columns = nullptr;  // receives the columns that this call reads
  std::function<void()> idle;

  // State shared between the readers during the call.
  mutable std::string training_label;          // the label columns of the training file
  mutable std::function<void()> release_rows;  // flushes the rows that the open `Table` buffers
};

/// The destination of one file's records, with the settings and source that they share.
struct Sink {
  const Settings& settings;
  const std::function<void(Record&&)>& take;
  const std::function<void(const std::string&)>& note;
  std::shared_ptr<const std::string> source;
  std::string named_split;  // the split implied by the name of the file or a parent folder

  const std::string& name() const { return *source; }

  /// The sink for a file inside this folder or archive. An empty `split` inherits `named_split`.
  Sink inner(std::string name, const std::string& split) const;

  /// A copy of this sink that sends its records to `other`.
  Sink with(const std::function<void(Record&&)>& other) const {
    return {settings, other, note, source, named_split};
  }

  /// A record's split: --split if given, else the record's `own`, else `named_split`.
  std::string split_for(const std::string& own) const;

  void emit(Record&& record, std::size_t line) const;
};

}  // namespace fstore::reading
