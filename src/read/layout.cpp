#include "read/layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "base/error.h"
#include "base/strings.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

constexpr std::size_t max_class_files_unasked = 100;

/// A file during the walk of the tree: `rest` is its path below the current folder.
struct Entry {
  const File* file;
  std::string_view rest;
};

using Entries = std::vector<Entry>;

bool is_nested(const Entry& entry) { return entry.rest.find('/') != std::string_view::npos; }

struct Folder {
  explicit Folder(const Entries& entries) {
    for (const Entry& entry : entries) {
      const std::size_t slash = entry.rest.find('/');
      if (slash == std::string_view::npos) {
        loose.push_back(entry);
      } else {
        folders[entry.rest.substr(0, slash)].push_back({entry.file, entry.rest.substr(slash + 1)});
      }
    }
  }

  /// Whether the subfolders are splits, rather than classes of which one is called "training".
  bool is_divided() const {
    std::set<std::string> splits;
    bool all_nested = true;
    for (const auto& [name, entries] : folders) {
      const std::string split = split_in_name(name);
      splits.insert(split);
      if (!split.empty()) all_nested = all_nested && std::ranges::any_of(entries, is_nested);
    }
    const std::size_t kinds = splits.count("train") + splits.count("test");
    if (kinds == 2) return all_nested || !splits.contains("");
    return kinds == 1 && all_nested && !splits.contains("");
  }

  Entries loose;
  std::map<std::string_view, Entries> folders;
};

void place_class(std::string_view label, const Entries& entries, const std::string& split,
                 std::vector<Placed>& placed) {
  const Folder folder(entries);
  const bool divided = split.empty() && folder.is_divided();
  for (const Entry& entry : entries) {
    const std::size_t slash = entry.rest.find('/');
    const std::string own =
        divided && is_nested(entry) ? split_in_name(entry.rest.substr(0, slash)) : "";
    placed.push_back({entry.file, own.empty() ? split : own, std::string(label),
                      std::string(own.empty() ? entry.rest : entry.rest.substr(slash + 1))});
  }
}

void place(const Entries& entries, const std::string& split, std::size_t depth,
           std::vector<Placed>& placed) {
  constexpr std::size_t max_depth = 16;  // below this, any folder is a class
  const Folder folder(entries);
  for (const Entry& entry : folder.loose)
    placed.push_back({entry.file, split, "", std::string(entry.rest)});
  const bool divided = split.empty() && folder.is_divided();
  for (const auto& [name, inside] : folder.folders) {
    const bool wrapping =
        folder.folders.size() == 1 && depth < max_depth && std::ranges::any_of(inside, is_nested);
    const std::string own = divided ? split_in_name(name) : "";
    if (!own.empty() || wrapping || (divided && std::ranges::any_of(inside, is_nested))) {
      place(inside, own.empty() ? split : own, depth + 1, placed);
    } else {
      place_class(name, inside, split, placed);
    }
  }
}

/// Whether to read one folder per class: true if such folders hold more bytes than the data files.
bool holds_classes(const std::vector<Placed>& files, const Settings& settings) {
  if (settings.format != Format::automatic) return settings.format == Format::folders;
  if (!settings.text.empty() || settings.no_header) return false;
  std::set<std::string_view> classes;
  for (const Placed& placed : files) classes.insert(placed.label);
  classes.erase("");
  std::uint64_t in_classes = 0;
  std::uint64_t in_data_files = 0;
  for (const Placed& placed : files) {
    // A store may be kept beside the folders that it was made from.
    if (is_side_file(placed.name) || format_by_extension(placed.name) == Format::sqlite) continue;
    // One folder alone is more likely data/ or docs/ than a class.
    const bool outweighs_lone_folder =
        classes.size() == 1 && (placed.label.empty() || !split_in_name(placed.name).empty());
    if (is_data_file(placed.name) || outweighs_lone_folder) {
      in_data_files += placed.file->size;
    } else if (!placed.label.empty()) {
      in_classes += placed.file->size + 1;
    }
  }
  return in_classes > in_data_files;
}

}  // namespace

Layout lay_out(const std::vector<File>& files, bool in_archive, const Settings& settings) {
  Layout layout;
  Entries entries;
  for (const File& file : files) {
    if (std::ranges::any_of(split(file.name, "/"), is_litter)) {
      layout.passed_over.push_back(file.name);
    } else {
      entries.push_back({&file, file.name});
    }
  }
  if (in_archive) {
    const Folder top(entries);
    if (top.loose.empty() && top.folders.size() == 1) entries = top.folders.begin()->second;
  }
  place(entries, "", 0, layout.files);
  layout.by_class = holds_classes(layout.files, settings);

  const bool has_classes =
      std::ranges::any_of(layout.files, [](const Placed& placed) { return !placed.label.empty(); });
  std::erase_if(layout.files, [&](const Placed& placed) {
    bool aside = false;
    if (!layout.by_class || !has_classes) {
      aside = is_side_file(placed.name);
    } else {
      aside = placed.label.empty() || normal_name(FileName(placed.name).stem) == "readme";
    }
    if (aside) layout.passed_over.push_back(placed.file->name);
    return aside;
  });
  std::ranges::sort(layout.files, {}, [](const Placed& placed) {
    return std::tuple<bool, const std::string&, const std::string&, const std::string&,
                      const std::string&>(placed.split != "train", placed.split, placed.name,
                                          placed.label, placed.file->name);
  });
  return layout;
}

std::vector<std::string> splits_by_name(const std::vector<std::string>& paths) {
  // The files' own names first, then the folders that they are in.
  for (const std::size_t up : {1, 2}) {
    std::vector<std::string> splits;
    for (const std::string& path : paths) {
      auto parts = split(path, "/");
      std::erase(parts, "");
      splits.push_back(parts.size() < up ? "" : split_in_name(parts[parts.size() - up]));
    }
    if (std::ranges::count(splits, "train") > 0 && std::ranges::count(splits, "test") > 0)
      return splits;
  }
  return std::vector<std::string>(paths.size());
}

std::vector<std::string> classes_by_name(const std::vector<std::string>& paths, bool forced) {
  std::vector<std::string> stems;
  std::vector<std::string> extensions;
  for (const std::string& path : paths) {
    const FileName name(path);
    stems.push_back(name.stem);
    extensions.push_back(name.extension);
  }
  const auto lists_labels = [](const std::string& path) {
    const auto words = words_of(FileName(path).stem, ".");
    return !is_data_file(path) && !words.empty() && is_one_of(words.back(), "label labels");
  };
  const auto labels = std::ranges::find_if(paths, lists_labels);
  if (!forced && labels != paths.end() && !std::ranges::all_of(paths, lists_labels) &&
      std::ranges::none_of(paths, is_data_file)) {
    fail(
        "{}: found labels in a file apart from their texts; join the two line by line, as with "
        "paste LABELS TEXTS > all.tsv, or name only the files of documents",
        *labels);
  }
  const auto distinct = [](const std::vector<std::string>& names) {
    return std::set(names.begin(), names.end()).size();
  };
  // reviews.pos and reviews.neg differ only at the end.
  const auto& classes = distinct(stems) == 1 && distinct(extensions) > 1 ? extensions : stems;
  const bool plausible = distinct(classes) >= 2 && distinct(classes) <= max_class_files_unasked &&
                         std::ranges::none_of(paths, is_data_file) &&
                         std::ranges::none_of(classes, [](const std::string& name) {
                           return name.empty() || name == "-" ||
                                  name.find_first_of("0123456789") != std::string::npos ||
                                  !split_in_name(name).empty();
                         });
  return plausible || forced ? classes : std::vector<std::string>(paths.size());
}

}  // namespace fstore::reading
