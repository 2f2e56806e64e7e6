#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/labels.h"

// The table `label_renames`. The renames of one step happen at once, so two names can swap.

namespace fstore {

/// `renames` maps old names to new ones, as the store spells them. A category that others were
/// merged into maps to itself.
void save_renames(Connection& db, std::int64_t step, const StringMap& renames);

/// Records that a step's renames were undone. Returns the new names that stay in use, because
/// documents were ingested with them after the rename.
std::vector<std::string> undo_renames(Connection& db, std::int64_t step);

/// From the names before a step to those after it. Undoing a merge gives one name several.
using RenameStep = std::multimap<std::string, std::string>;

/// The steps from the names that a run knows to the present ones. Renames that it saw and that have
/// been undone come first, reversed. With no run, these are all the renames in force.
std::vector<RenameStep> rename_steps(Connection& db, std::int64_t since_run = 0);

/// Gives the one of `old_names`, which are in byte order, that a name means, or else the name.
using Respelling =
    std::function<std::string(const std::string& name, const std::vector<std::string>& old_names)>;

/// What a name has become. There are several only after an undone merge, and then the category that
/// kept its name comes first.
std::vector<std::string> names_after(const std::vector<RenameStep>& steps, const std::string& name,
                                     const Respelling& respelt = {});

/// Takes the labels of incoming rows to their categories' present names. An old name is followed
/// until a later rename gives that name to a category again.
class Renames {
 public:
  explicit Renames(Connection& db);

  /// The label itself, unless it was renamed.
  std::string present_name(const std::string& label) const;

  Labelling followed(const Labelling& labelling, const CategoryNames& names) const;
  void follow(Record& row);

  /// Tells the user which renames `follow` has applied.
  void note_followed() const;

 private:
  std::string folded(std::string_view label) const;

  Casing casing_;
  StringMap present_;  // by the case-folded old name
  StringMap followed_;
};

}  // namespace fstore
