#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/read.h"
#include "store/categories.h"

namespace fstore {

/// What `ingest` understood of its input.
struct IngestSummary {
  struct Category {
    std::string name;  // as the store spells it
    std::size_t documents = 0;
  };

  std::vector<ColumnNames> columns;         // each different choice that the files led to
  std::vector<Category> categories;         // those of the input, the largest first
  std::vector<std::string> new_categories;  // empty if the store had none before
  std::vector<std::string> doubts;          // about categories that look like slips in the file
  std::size_t stored_categories = 0;        // of the whole store
};

/// Watches the records go by. Make it before they are written, and finish it after.
class Summariser {
 public:
  explicit Summariser(Connection& db);

  void add(const Record& record);

  /// Throws if the store's labels cannot be meant: from 20 documents up, if all have the same
  /// labels or nearly each has a category to itself.
  IngestSummary finish();

 private:
  Connection& db_;
  const CategoryNames before_;
  std::vector<ColumnNames> columns_;
  std::unordered_map<std::string, std::size_t> counts_;
  std::size_t labelled_ = 0;
};

}  // namespace fstore
