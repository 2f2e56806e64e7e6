#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "api/output_file.h"
#include "base/table.h"

namespace fstore {

enum class Format { table, json, jsonl, csv, markdown, latex, svg };

/// Prints rows on standard output as they come.
class Printer : public RowSink {
 public:
  /// Ends the result and flushes it. Throws on a write error.
  virtual void finish() { flush(); }
  void flush() override;

 protected:
  /// Call after adding to `out_`.
  void flush_if_full();

  std::string out_;

 private:
  OutputFile file_{"-", ""};
};

/// Not for Format::svg, which needs a figure as well as rows.
std::unique_ptr<Printer> make_printer(Format format);
std::unique_ptr<Printer> make_table_printer();

}  // namespace fstore
