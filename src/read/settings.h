#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "read/read.h"

namespace fstore::reading {

using Format = InputFormat;

/// The options of one call of `read_records`, checked.
struct Settings : ReadOptions {
  Settings(const ReadOptions& options, Purpose purpose);

  bool predicting, updating;
  std::vector<std::string> missing_marks;
  ColumnNames known_columns;            // from before this call
  ColumnNames* read_columns = nullptr;  // told of those that are read
  std::function<void()> idle;

  // What one part of the reading leaves for another.
  mutable std::string training_label;          // the label columns of the training file
  mutable std::function<void()> release_rows;  // makes the open table give up the rows it holds
};

/// Where the records of one file go, and what they all share.
struct Sink {
  const Settings& settings;
  const std::function<void(Record&&)>& take;
  const std::function<void(const std::string&)>& note;
  std::shared_ptr<const std::string> source;
  std::string named_split;  // what the name of the file, or of a folder above it, says

  const std::string& name() const { return *source; }

  /// The sink for a file inside this one. An empty `split` keeps this one's.
  Sink inner(std::string name, const std::string& split) const;

  /// This sink with its records going elsewhere.
  Sink with(const std::function<void(Record&&)>& other) const {
    return {settings, other, note, source, named_split};
  }

  /// --split, else a record's own, else the one that the names give.
  std::string split_for(const std::string& own) const;

  void emit(Record&& record, std::size_t line) const;
};

}  // namespace fstore::reading
