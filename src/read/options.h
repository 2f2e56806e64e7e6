#pragma once

#include <optional>
#include <string>
#include <utility>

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

/// How files are read. Options left empty are inferred from the files.
struct ReadOptions {
  std::string text, title, label, id, split_column;  // columns, by name or number
  std::string split;
  std::string label_separator = "|";                // empty for none
  std::string missing_labels = "N/A,NULL,nan,NaN";  // label cells that are taken as blank
  InputFormat format = InputFormat::automatic;
  std::string encoding;
  bool replace_invalid = false;
  bool no_header = false;
  std::optional<std::pair<std::size_t, std::size_t>> skip_rows;  // the first and last, from 1
  bool backslash_escapes = false;
  std::optional<char> delimiter;
  std::optional<char> quote;  // '\0' for none
  std::string sheet, table, query;

  OptionList options();
};

}  // namespace fstore
