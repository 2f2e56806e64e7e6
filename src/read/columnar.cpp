#include "read/columnar.h"

#include <optional>

#include "base/error.h"
#include "read/files.h"
#include "read/json.h"

namespace fstore::reading {

namespace {

ColumnarReader lent_reader = nullptr;

}  // namespace

void read_columnar_with(ColumnarReader reader) { lent_reader = reader; }
bool can_read_columnar() { return lent_reader != nullptr; }

bool is_columnar(Input& bytes) {
  const std::string_view start = bytes.peek_line(8);
  return start.starts_with("PAR1\x15") || start.starts_with("ARROW1");
}

void read_columnar(Input& bytes, const std::string& disk_path, const Sink& sink) {
  if (lent_reader == nullptr) {
    fail(
        "{}: found a Parquet or Arrow file; export it as CSV or JSON Lines, or use the fstore "
        "command of the Python package",
        bytes.name());
  }
  // Both formats have their index at the end, so a stream will not do.
  std::optional<TemporaryFile> copy;
  if (disk_path.empty())
    copy.emplace(true).append([&](char* to, std::size_t room) { return bytes.read(to, room); });
  Input rows(bytes.name(), lent_reader(copy ? copy->path() : disk_path));
  read_json(rows, sink);
}

}  // namespace fstore::reading
