#include "read/names.h"

#include <algorithm>

#include "base/strings.h"
#include "text/unicode.h"

namespace fstore::reading {

std::string_view trim_spaces(std::string_view text) {
  for (std::size_t before = 0; text.size() != before;) {
    before = text.size();
    text = trim(text);
    for (const std::string_view space : {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string normal_name(std::string_view name) {
  std::string normal = fold_case(trim_spaces(name));
  std::ranges::replace_if(
      normal, [](char c) { return c == ' ' || c == '-'; }, '_');
  return normal;
}

std::vector<std::string> words_of(std::string_view name, std::string_view breaks) {
  std::string normal = normal_name(name);
  std::ranges::replace_if(
      normal, [&](char c) { return breaks.find(c) != breaks.npos; }, '_');
  std::vector<std::string> words;
  for (const std::string_view word : split(normal, "_")) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::string column_name(std::size_t position) { return "column" + std::to_string(position + 1); }

std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 30);
  while (size > 0 && size < text.size() && !starts_code_point(text[size])) --size;
  std::string start(text.substr(0, size));
  std::ranges::replace_if(
      start, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return size < text.size() ? start + "..." : start;
}

std::string normal_split(std::string_view value) {
  if (value.empty() || value == "train" || value == "test") return std::string(value);
  const std::string name = normal_name(value);
  if (is_one_of(name, "train training trainset train_set training_set")) return "train";
  if (is_one_of(name, "test testing testset test_set testing_set")) return "test";
  return fold_case(trim_spaces(value));
}

std::string split_in_name(std::string_view name) {
  std::string found;
  for (const std::string& word : words_of(name, ".")) {
    const std::string meaning = normal_split(word);
    if (!is_one_of(meaning, "train test dev val valid validation")) continue;
    if (!found.empty() && found != meaning) return "";
    found = meaning;
  }
  return found;
}

FileName::FileName(std::string_view path) : stem(path.substr(path.rfind('/') + 1)) {
  do {
    const std::size_t dot = stem.rfind('.');
    extension = dot == std::string::npos || dot == 0 ? "" : fold_case(stem.substr(dot + 1));
    if (!extension.empty()) stem.resize(dot);
  } while (is_one_of(extension, "gz zst xz bz2"));
}

Format format_by_extension(std::string_view path) {
  const std::string extension = FileName(path).extension;
  if (extension == "csv") return Format::csv;
  if (is_one_of(extension, "tsv tab")) return Format::tsv;
  if (is_one_of(extension, "json jsonl ndjson")) return Format::json;
  if (is_one_of(extension, "xlsx xlsm")) return Format::xlsx;
  if (is_one_of(extension, "db sqlite sqlite3")) return Format::sqlite;
  return Format::automatic;
}

bool is_data_file(std::string_view path) {
  return format_by_extension(path) != Format::automatic ||
         is_one_of(FileName(path).extension, "sgm zip tar tgz");
}

bool is_litter(std::string_view name) {
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         is_one_of(name, "__MACOSX Thumbs.db desktop.ini") ||
         (name.find('.') != name.npos &&
          (name.ends_with("-wal") || name.ends_with("-shm") || name.ends_with("-journal")));
}

bool is_side_file(std::string_view path) {
  const FileName name(path);
  return is_one_of(normal_name(name.stem),
                   "readme license licence copying notice citation changelog authors makefile "
                   "requirements dataset_info dataset_infos submission sample_submission "
                   "samplesubmission") ||
         is_one_of(name.extension, "dtd py ipynb sh yml yaml toml pdf png jpg jpeg docx pptx odt");
}

}  // namespace fstore::reading
