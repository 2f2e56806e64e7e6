#include "read/read.h"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/strings.h"
#include "read/archive.h"
#include "read/columnar.h"
#include "read/decode.h"
#include "read/formats.h"
#include "read/json.h"
#include "read/layout.h"
#include "read/names.h"

namespace fstore {

namespace reading {

namespace {

namespace fs = std::filesystem;

/// What is known of a file before it is opened.
struct Origin {
  std::string disk_path;  // empty unless the bytes are those of a file on disk
  std::string label;      // the label to use if the file turns out to be plain lines
  std::size_t wrappers = 0;
  std::function<bool()> stalled;  // set for a pipe; tells whether a read would block
};

void read_tree(const std::vector<File>& files, std::size_t wrappers, Expansion& expansion,
               const Sink& sink);

/// Counts the bytes read from disk, each of which raises the limit on unpacked bytes.
Source metered(Source source, Expansion& expansion) {
  return [source = std::move(source), &expansion](char* to, std::size_t room) {
    const std::size_t size = source(to, room);
    expansion.took(size);
    return size;
  };
}

void read_plain(Input& text, const Origin& origin, const Sink& sink) {
  const Settings& settings = sink.settings;
  if (settings.predicting || settings.format == Format::lines || settings.label == "none") {
    const std::string_view first = text.view().substr(0, text.view().find('\n'));
    if (settings.format == Format::automatic && trim(first).find('\t') != first.npos) {
      sink.note(sink.name() +
                ": took each whole line as a text; --no-header --text N takes one column");
    }
    return read_lines(text, "", sink);
  }
  if (trim(text.peek(1)).empty() && text.ended()) return;
  if (origin.label.empty()) {
    fail(
        "{}: found plain text with no labels; pass --format csv or tsv if it has columns, "
        "--format class-files if its name is the class, or --format lines to store it unlabelled",
        sink.name());
  }
  if (settings.format != Format::class_files) {
    sink.note(
        fmt::format("{}: took each line as a document of the class {}", sink.name(), origin.label));
  }
  read_lines(text, origin.label, sink);
}

void read_stream(Input bytes, Origin origin, Expansion& expansion, const Sink& sink) {
  const Settings& settings = sink.settings;
  bytes = decompress(std::move(bytes), origin.wrappers, expansion);
  if (origin.wrappers > 0) origin.disk_path.clear();
  if (is_archive(bytes)) {
    const std::vector<File> files = unpack(std::move(bytes), expansion);
    if (is_office_file(files)) return read_workbook(files, expansion, sink);
    return read_tree(files, origin.wrappers, expansion, sink);
  }

  Format format = settings.format == Format::automatic ? format_by_magic(bytes) : settings.format;
  if (format == Format::sqlite) return read_sqlite(bytes, origin.disk_path, expansion, sink);
  if (is_columnar(bytes)) return read_columnar(bytes, origin.disk_path, sink);
  refuse_binary(bytes, format, settings);
  if (!settings.sheet.empty() || !settings.table.empty() || !settings.query.empty()) {
    sink.note(sink.name() +
              ": reading all of it; --sheet, --table and --query are not for text files");
  }
  const bool latin1 = format == Format::reuters && settings.encoding.empty();
  Input text =
      decode(std::move(bytes), latin1 ? "latin1" : settings.encoding, settings.replace_invalid);
  text.never_wait_while(origin.stalled);
  if (format == Format::automatic) format = format_of_text(text, settings);
  switch (format) {
    case Format::csv:
      return read_delimited(text, ',', sink);
    case Format::tsv:
      return read_delimited(text, '\t', sink);
    case Format::json:
    case Format::jsonl:
      return read_json(text, sink);
    case Format::fasttext:
      return read_fasttext(text, sink);
    case Format::reuters:
      return read_reuters(text, sink);
    case Format::folders:
      fail("{}: --format folders expects a folder or an archive, found a file", sink.name());
    default:
      return read_plain(text, origin, sink);
  }
}

void note_unused_split(const Sink& sink) {
  const std::string split = split_in_name(fs::path(sink.name()).filename().native());
  if (!sink.settings.predicting && sink.split_for("").empty() && !split.empty() &&
      split != "train") {
    sink.note(
        fmt::format("{}: names set splits only if a training and a test file come together; pass "
                    "--split {} if that is its split",
                    sink.name(), split));
  }
}

/// Training files come first, since they show which column of a test file would be the label.
std::vector<std::size_t> reading_order(const std::vector<std::string>& splits) {
  std::vector<std::size_t> order(splits.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t i) { return splits[i] == "train"; });
  return order;
}

void read_tree(const std::vector<File>& files, std::size_t wrappers, Expansion& expansion,
               const Sink& sink) {
  const Settings& settings = sink.settings;
  Layout layout = lay_out(files, wrappers > 0, settings);
  const bool plain = !layout.by_class && keep_surest(layout, expansion, sink) == Promise::plain;
  note_passed_over(layout.passed_over, sink);
  if (layout.files.empty())
    fail("{}: found no files with documents in it; name one, or pass --format", sink.name());

  if (layout.by_class) return read_documents(layout.files, expansion, sink);

  std::vector<std::string> names;
  for (const Placed& placed : layout.files) names.push_back(placed.file->name);
  const auto classes = classes_by_name(names, settings.format == Format::class_files);
  if (plain && settings.format == Format::automatic && (names.size() > 1 || wrappers == 0)) {
    if (settings.predicting || settings.label == "none") {
      sink.note(fmt::format("{}: took each file as one document; --format lines takes each line",
                            sink.name()));
      return read_documents(layout.files, expansion, sink);
    }
    if (classes[0].empty()) {
      fail(
          "{}: found plain files with no labels; put them in a folder per class, or pass --format "
          "class-files if each is named for its class, or --label none to store them unlabelled",
          sink.name());
    }
  }

  const auto splits = splits_by_name(names);
  for (const std::size_t i : reading_order(splits)) {
    const Placed& placed = layout.files[i];
    const File& file = *placed.file;
    const Sink inner = sink.inner(inner_path(sink.name(), file.name),
                                  placed.split.empty() ? splits[i] : placed.split);
    note_unused_split(inner);
    Input bytes(inner.name(), file.member ? file.open() : metered(file.open(), expansion));
    read_stream(std::move(bytes), {file.disk_path, classes[i], wrappers}, expansion, inner);
  }
}

bool is_folder(const std::string& path) {
  std::error_code unreadable;  // opening it will say why
  return path != "-" && fs::is_directory(path, unreadable);
}

/// Reads sibling folders such as `pos/ neg/` as classes, if each holds only documents.
bool read_as_classes(const std::vector<std::string>& paths, const Sink& sink) {
  if (paths.size() < 2 || !std::ranges::all_of(paths, is_folder)) return false;
  std::vector<File> files;
  std::optional<fs::path> parent;
  for (const std::string& path : paths) {
    const fs::path folder = (fs::path(path) / "").lexically_normal().parent_path();
    if (parent.value_or(folder.parent_path()) != folder.parent_path() ||
        is_litter(folder.filename().native()))
      return false;
    parent = folder.parent_path();
    for (File& file : list_folder(path)) {
      if (file.name.find('/') != std::string::npos) return false;
      file.name = inner_path(utf8_name(folder.filename().native()), file.name);
      files.push_back(std::move(file));
    }
  }
  const Layout layout = lay_out(files, false, sink.settings);
  if (!layout.by_class) return false;
  const Sink inner = sink.inner(utf8_name(parent->native()), "");
  note_passed_over(layout.passed_over, inner);
  Expansion expansion;
  read_documents(layout.files, expansion, inner);
  return true;
}

void read_path(const std::string& path, const std::string& label, const Sink& outer) {
  Expansion expansion;
  bool any = false;
  const std::function<void(Record &&)> take = [&](Record&& record) {
    if (record.line != 0) expansion.gave(document_overhead_bytes, outer.name());
    any = true;
    outer.take(std::move(record));
  };
  const Sink sink = outer.with(take);
  if (is_folder(path)) {
    read_tree(list_folder(path), 0, expansion, sink);
  } else {
    const Settings& settings = sink.settings;
    std::error_code unreadable;
    Origin origin{path != "-" && fs::is_regular_file(path, unreadable) ? path : "", label};
    const bool live = settings.predicting && settings.idle && origin.disk_path.empty();
    const Source source = metered(open_path(path, live ? &origin.stalled : nullptr), expansion);
    const auto read = [&](char* to, std::size_t room) {
      if (live && origin.stalled()) {
        if (settings.release_rows) settings.release_rows();
        settings.idle();
      }
      return source(to, room);
    };
    note_unused_split(sink);
    read_stream({sink.name(), read}, origin, expansion, sink);
  }
  if (!any) sink.note(sink.name() + ": holds no documents");
}

void read_paths(const std::vector<std::string>& paths, const Sink& sink) {
  if (read_as_classes(paths, sink)) return;
  std::vector<std::string> names;
  std::ranges::transform(paths, std::back_inserter(names), utf8_name);
  const auto splits = splits_by_name(names);
  const auto classes = classes_by_name(names, sink.settings.format == Format::class_files);
  for (const std::size_t i : reading_order(splits)) {
    read_path(paths[i], classes[i],
              sink.inner(paths[i] == "-" ? "standard input" : names[i], splits[i]));
  }
}

}  // namespace

}  // namespace reading

std::string as_options(const ColumnNames& names) {
  std::vector<std::string> options;
  for (const auto& [option, value] : names)
    options.push_back(fmt::format("--{} {}", option, shell_word(value)));
  return join(options, " ");
}

std::string place_of(const Record& record) {
  return record.line == 0 ? *record.source : fmt::format("{}:{}", *record.source, record.line);
}

void read_records(const std::vector<std::string>& paths, const ReadOptions& options,
                  Purpose purpose, const std::function<void(Record&&)>& take,
                  const std::function<void(const std::string&)>& note, ColumnNames* remembered,
                  const std::function<void()>& idle) {
  reading::Settings settings(options, purpose);
  if (remembered != nullptr) settings.known_columns = *remembered;
  settings.read_columns = remembered;
  settings.idle = idle;
  std::set<std::string> said;
  const std::function<void(const std::string&)> note_once = [&](const std::string& text) {
    if (said.insert(text).second) note(text);
  };
  reading::read_paths(paths, {settings, take, note_once});
}

}  // namespace fstore
