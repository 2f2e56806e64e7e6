#include <algorithm>

#include "api/label/label.h"
#include "api/label/listed_categories.h"
#include "api/refit_options.h"
#include "store/documents.h"
#include "store/refresh.h"
#include "store/renames.h"
#include "text/unicode.h"

namespace fstore {

namespace {

/// OLD=NEW is first split at its first sign, but the old name may hold one too.
Rename split_at_category(const Rename& given, const CategoryNames& names) {
  const std::string whole = fmt::format("{}={}", given.old_name, given.new_name);
  for (std::size_t at = given.old_name.size(); at != npos; at = whole.find('=', at + 1)) {
    if (const auto name = names.find(whole.substr(0, at)))
      return {*name, std::string(trim(std::string_view(whole).substr(at + 1)))};
  }
  return {std::string(trim(given.old_name)), std::string(trim(given.new_name))};
}

/// Maps the old names to the new ones, without the renames that have been made already.
StringMap checked_renames(Connection& db, const std::vector<Rename>& given,
                          const CategoryNames& names) {
  const Renames earlier(db);
  StringMap renames;
  for (const Rename& one : given) {
    const auto [old_name, new_name] = split_at_category(one, names);
    if (new_name.empty()) fail("the new name of '{}' is blank; write OLD=NEW", old_name);
    if (!is_utf8(new_name)) fail("expected the new name of '{}' in UTF-8", old_name);
    if (new_name.find('|') != npos)
      fail("'{}' would be read as several labels; choose a name without |", new_name);
    const std::string present = earlier.present_name(old_name);
    if (!names.find(old_name) && present == old_name) {
      const std::vector<std::string> alike = names.resembling(old_name);
      fail("no document is labelled '{}'; {}: {}", old_name,
           alike.empty() ? "the categories are" : "similar categories are",
           some_of(alike.empty() ? all_categories(db) : alike));
    }
    if (!names.find(old_name) && old_name != new_name) {
      if (names.find(new_name) != present)
        fail("'{}' has become '{}'; rename that", old_name, present);
      note("'{}' has become '{}' already", old_name, present);
    } else if (renames.emplace(old_name, new_name).first->second != new_name) {
      fail("'{}' cannot have two new names; to divide a category, label its documents", old_name);
    }
  }
  // A new name that differs from another category's only in letter case means that category.
  CategoryNames after(label_casing(db));
  for (const auto& [folded, name] : names.by_folded()) {
    if (!renames.contains(name)) after.spelling(name);
  }
  for (auto& [old_name, new_name] : renames) new_name = after.spelling(new_name);
  return renames;
}

/// An old name that the same command gives to another category means that category from now on.
void note_reused_names(Connection& db, const StringMap& new_names) {
  const Renames later(db);
  const Casing casing = label_casing(db);
  for (const auto& [old_name, new_name] : new_names) {
    if (later.present_name(old_name) == old_name &&
        fold_case(old_name, casing) != fold_case(new_name, casing))
      note("'{0}' is still a category's name, so a later file's '{0}' will not be read as '{1}'",
           old_name, new_name);
  }
}

}  // namespace

std::vector<Renamed> rename_categories(Store& store, const std::vector<Rename>& renames) {
  store.start_writing();
  Connection& db = store.db();
  const CategoryNames known = known_categories(db, recipe_for_labels(db, {}));
  const StringMap new_names = checked_renames(db, renames, known);
  if (new_names.empty()) return {};
  std::vector<Renamed> result;
  std::set<std::int64_t> ids;
  std::vector<std::string> pairs;
  StringMap saved = new_names;
  for (const auto& [old_name, new_name] : new_names) {
    const std::vector<std::int64_t> own = documents_labelled(db, old_name);
    ids.insert(own.begin(), own.end());
    const bool joins_another = !new_names.contains(new_name) && known.find(new_name) == new_name;
    if (joins_another) saved.emplace(new_name, new_name);
    const bool merged = joins_another ||
                        std::ranges::count(new_names, new_name, &StringMap::value_type::second) > 1;
    result.push_back({{old_name, new_name}, std::ssize(own), merged});
    pairs.push_back(fmt::format("{}={}", old_name, new_name));
  }

  LabelEditor editor(db);
  for (const std::int64_t id : ids) {
    const Labelling stored = editor.stored(id);
    Labelling wanted;
    for (const std::string& label : stored.categories) {
      const auto found = new_names.find(label);
      wanted.categories.insert(found == new_names.end() ? label : found->second);
    }
    editor.replace(id, wanted);
  }
  if (const auto step = close_label_step(db, LabelOrigin::rename, join(pairs, ", ")))
    save_renames(db, *step, saved);
  refresh(db);
  mark_renamed_runs_stale(db);
  note_reused_names(db, new_names);
  return result;
}

}  // namespace fstore
