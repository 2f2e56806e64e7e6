#include <algorithm>
#include <map>
#include <span>

#include "base/hash.h"
#include "read/archive.h"
#include "read/decode.h"
#include "read/formats.h"
#include "read/labels.h"
#include "read/layout.h"

namespace fstore::reading {

namespace {

std::string text_of(const Placed& placed, Expansion& expansion, const Sink& sink) {
  if (!placed.file->member) expansion.took(placed.file->size);
  Input bytes(inner_path(sink.name(), placed.file->name), placed.file->open());
  std::size_t wrappers = 0;
  bytes = decompress(std::move(bytes), wrappers, expansion);
  refuse_binary(bytes, Format::folders, sink.settings);
  return std::string(
      decode(std::move(bytes), sink.settings.encoding, sink.settings.replace_invalid).rest());
}

void emit(const std::vector<const Placed*>& copies, std::string text, const Sink& outer) {
  static const auto columns = std::make_shared<const Cells>(Cells{"file"});
  const Placed& first = *copies[0];
  const Sink sink = outer.inner(inner_path(outer.name(), first.file->name), first.split);
  Record record;
  for (const std::string& part : {sink.split_for(""), first.label}) {
    if (!part.empty()) record.key += part + "/";
  }
  record.key += first.name;
  record.text = std::move(text);
  record.has_label_column = !first.label.empty();
  for (const Placed* copy : copies) add_label(record, copy->label, sink, 1);
  if (sink.settings.predicting) {
    record.columns = columns;
    record.cells = {sink.name()};
  }
  sink.emit(std::move(record), 0);
}

/// Keeps only one text in memory at a time, at the cost of reading some files twice.
void read_namesakes(std::span<const Placed> files, Expansion& expansion, const Sink& sink) {
  std::vector<std::vector<const Placed*>> documents;
  std::map<std::pair<std::uint64_t, std::size_t>, std::size_t> by_content;
  std::string text;
  for (const Placed& placed : files) {
    text = text_of(placed, expansion, sink);
    const auto [found, is_new] =
        by_content.try_emplace({hash_bytes(text), text.size()}, documents.size());
    if (is_new) documents.emplace_back();
    documents[found->second].push_back(&placed);
  }
  if (documents.size() == 1) return emit(documents[0], std::move(text), sink);
  for (const auto& copies : documents) emit(copies, text_of(*copies[0], expansion, sink), sink);
}

}  // namespace

std::string inner_path(const std::string& outer, const std::string& name) {
  return outer.empty() || outer.ends_with('/') ? outer + name : outer + "/" + name;
}

void read_documents(const std::vector<Placed>& files, Expansion& expansion, const Sink& sink) {
  const std::string only = files.empty() ? "" : files[0].label;
  if (!only.empty() && !sink.settings.predicting &&
      std::ranges::count(files, only, &Placed::label) == std::ssize(files)) {
    sink.note(
        fmt::format("{}: took each file as a document of the one class {}", sink.name(), only));
  }
  for (auto first = files.begin(); first != files.end();) {
    const auto end = std::find_if(first, files.end(), [&](const Placed& placed) {
      return placed.name != first->name || placed.split != first->split;
    });
    read_namesakes({first, end}, expansion, sink);
    first = end;
  }
}

}  // namespace fstore::reading
