#include <algorithm>

#include "base/strings.h"
#include "read/archive.h"
#include "read/columnar.h"
#include "read/decode.h"
#include "read/formats.h"
#include "read/json.h"
#include "read/layout.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

Promise promise_of(const File& file, Expansion& expansion, const Sink& sink) {
  const Settings& settings = sink.settings;
  if (file.size == 0) return Promise::none;
  Input bytes(inner_path(sink.name(), file.name), file.open());
  if (!file.member) expansion.took(std::min<std::uint64_t>(file.size, megabyte));
  std::size_t wrappers = 0;
  bytes = decompress(std::move(bytes), wrappers, expansion);
  if (is_archive(bytes) || (can_read_columnar() && is_columnar(bytes))) return Promise::declared;
  const Format magic = format_by_magic(bytes);
  if (magic == Format::sqlite) {
    const bool wanted =
        settings.format == magic || !settings.table.empty() || !settings.query.empty();
    return wanted ? Promise::declared : Promise::database;
  }
  if (magic == Format::reuters) return Promise::declared;
  if (settings.format == Format::lines || settings.format == Format::class_files)
    return Promise::plain;

  // Latin-1 accepts any bytes, so a file in the wrong encoding is reported later, not skipped here.
  Input text =
      decode(std::move(bytes), settings.encoding.empty() ? "latin1" : settings.encoding, true);
  const Format format = shape_of_text(text, settings);
  if (format == Format::lines) return Promise::plain;
  if (format == Format::json && !starts_json_records(text.peek(megabyte))) return Promise::none;
  return format == Format::fasttext || is_data_file(file.name) ? Promise::declared : Promise::table;
}

}  // namespace

Promise keep_surest(Layout& layout, Expansion& expansion, const Sink& sink) {
  std::vector<Promise> promises;
  Promise best = Promise::none;
  for (const Placed& placed : layout.files) {
    promises.push_back(promise_of(*placed.file, expansion, sink));
    best = std::max(best, promises.back());
  }
  std::vector<Placed> kept;
  for (std::size_t i = 0; i < promises.size(); ++i) {
    if (promises[i] == best && best != Promise::none) {
      kept.push_back(layout.files[i]);
    } else {
      layout.passed_over.push_back(layout.files[i].file->name);
    }
  }
  layout.files = std::move(kept);
  return best;
}

void note_passed_over(std::vector<std::string> names, const Sink& sink) {
  if (names.empty()) return;
  std::ranges::sort(names);
  sink.note(fmt::format("{}: passed over {}: {}", sink.name().empty() ? "." : sink.name(),
                        counted(names.size(), "side file"), some_of(names, 5)));
}

}  // namespace fstore::reading
