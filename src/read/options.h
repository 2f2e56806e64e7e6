#pragma once

#include <optional>
#include <string>

#include "base/options.h"

namespace fstore {

enum class InputFormat {
  automatic,
  csv,
  tsv,
  json,
  jsonl,
  xlsx,
  sqlite,
  fasttext,
  reuters,
  lines,
  class_files,
  folders,
};

/// How files are read. What is left empty is worked out from the files.
struct ReadOptions {
  std::string text, title, label, id, split_column;  // columns, by name or number
  std::string split;
  std::string label_separator = "|";  // empty for none
  InputFormat format = InputFormat::automatic;
  std::string encoding;
  bool no_header = false;
  std::optional<char> delimiter;
  std::optional<char> quote;  // '\0' for none
  std::string sheet, table, query;

  OptionList options();
};

}  // namespace fstore
