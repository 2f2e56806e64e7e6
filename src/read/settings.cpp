#include "read/settings.h"

#include "base/error.h"
#include "base/strings.h"
#include "read/decode.h"
#include "read/names.h"

namespace fstore::reading {

Settings::Settings(const ReadOptions& options, Purpose purpose)
    : ReadOptions(options),
      predicting(purpose == Purpose::predict),
      updating(purpose == Purpose::update) {
  if (missing_labels != "none" && !missing_labels.empty()) {
    for (const std::string_view mark : fstore::split(missing_labels, ","))
      missing_marks.emplace_back(mark);
  }
  split = predicting ? "" : normal_split(split);
  if (label_separator == "none") label_separator.clear();
  if (!encoding.empty()) check_encoding(encoding);
  if (delimiter.value_or('\0') != '\0' && delimiter == quote) {
    fail("--delimiter and --quote are the same character; change one");
  }
  if (!table.empty() && !query.empty()) fail("--table and --query both choose the rows; drop one");
}

Sink Sink::inner(std::string name, const std::string& split) const {
  return {settings, take, note, std::make_shared<const std::string>(std::move(name)),
          split.empty() ? named_split : split};
}

std::string Sink::split_for(const std::string& own) const {
  if (!settings.split.empty()) return settings.split;
  return own.empty() ? named_split : own;
}

void Sink::emit(Record&& record, std::size_t line) const {
  record.split = split_for(record.split);
  record.source = source;
  record.line = line;
  take(std::move(record));
}

}  // namespace fstore::reading
