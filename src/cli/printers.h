#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/table.h"

namespace fstore {

enum class Format { table, json, jsonl, csv };

/// Prints rows on standard output as they come.
class Printer : public RowSink {
 public:
  /// Ends the result and flushes it. Throws if it could not all be written.
  virtual void finish() { flush(); }
  void flush() override;

 protected:
  /// Call after adding to `out_`.
  void flush_if_full();

  std::string out_;
};

std::unique_ptr<Printer> make_printer(Format format);
std::unique_ptr<Printer> make_table_printer();

/// With control characters and bytes that are not UTF-8 written as escapes, so that a terminal
/// shows the text and obeys none of it.
std::string printable(std::string_view text);

/// A list's items have `separator` between them. Reals are exact unless `digits` limits them.
std::string cell_text(const Value& value, std::string_view separator, int digits = 0);

}  // namespace fstore
