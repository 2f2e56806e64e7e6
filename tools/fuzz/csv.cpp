// The CSV parser must give the same rows, or the same error, however its input is cut into reads.

#include "read/csv.h"

#include "harness.h"

using namespace fstore;
using namespace fstore::reading;

namespace {

std::vector<Cells> parse(std::string_view bytes, std::size_t step, const Dialect& dialect) {
  Input text("input", [&](char* to, std::size_t room) {
    const std::size_t size = bytes.copy(to, std::min(room, step));
    bytes.remove_prefix(size);
    return size;
  });
  std::vector<Cells> rows;
  try {
    for (Cells cells; next_row(text, dialect, cells);) rows.push_back(cells);
  } catch (const Error& error) {
    rows.push_back({error.what()});
  }
  return rows;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes = fuzzing::text_of(data, size);
  for (const Dialect& dialect :
       {Dialect{}, Dialect{'\t', '"', '\n', true}, Dialect{';', '\'', '\r', false, true}}) {
    fuzzing::require(parse(bytes, 1 + size % 3, dialect) == parse(bytes, size, dialect));
  }
  return 0;
}
