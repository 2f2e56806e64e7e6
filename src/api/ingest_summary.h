#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/read.h"
#include "store/categories.h"

namespace fstore {

/// How `ingest` interpreted its input.
struct IngestSummary {
  struct Category {
    std::string name;  // as the store spells it
    std::size_t documents = 0;
  };

  std::vector<ColumnNames> columns;         // each distinct choice of columns among the files
  std::vector<Category> categories;         // in the input, largest first
  std::vector<std::string> new_categories;  // empty if the store had none before
  std::vector<std::string> doubts;          // warnings of categories that look like mistakes
  std::size_t stored_categories = 0;        // of the whole store
};

/// Collects the summary. Construct it before the records are written, and call `finish` after.
class Summariser {
 public:
  explicit Summariser(Connection& db);

  void add(const Record& record);

  /// Throws if the labels are implausible: there are at least 20 documents, and either all have the
  /// same labels or nearly every document has its own category.
  IngestSummary finish();

 private:
  Connection& db_;
  const CategoryNames before_;
  std::vector<ColumnNames> columns_;
  std::unordered_map<std::string, std::size_t> counts_;
  std::size_t labelled_ = 0;
};

}  // namespace fstore
