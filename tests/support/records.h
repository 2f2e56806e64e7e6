#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "base/strings.h"
#include "read/read.h"

namespace fstore::testing {

/// All that one call of `read_records` gave.
struct Reading {
  explicit Reading(const std::vector<std::string>& paths, const StringMap& options = {},
                   Purpose purpose = Purpose::ingest) {
    try {
      read_records(
          paths, parse_options<ReadOptions>(options), purpose,
          [&](Record&& record) { records.push_back(std::move(record)); },
          [&](const std::string& note) { notes += note + "\n"; });
    } catch (const Error& fault) {
      error = fault.what();
    }
  }

  /// "SPLIT:KEY=TEXT>LABEL,LABEL; ..." without the parts that are empty, or the error.
  std::string summary() const {
    std::vector<std::string> parts;
    for (const Record& record : records) {
      std::string part = record.split.empty() ? "" : record.split + ":";
      if (!record.key.empty()) part += record.key + "=";
      part += record.text;
      if (!record.labels.empty()) part += ">" + join(record.labels, ",");
      parts.push_back(part);
    }
    return error.empty() ? join(parts, "; ") : error;
  }

  std::vector<Record> records;
  std::string notes;
  std::string error;
};

}  // namespace fstore::testing
