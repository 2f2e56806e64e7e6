#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "store/labels.h"

// The table `label_renames`. The renames of one step happen at once, so two names can swap.

namespace fstore {

/// `renames` maps old names to new ones, as the store spells them.
void save_renames(Connection& db, std::int64_t step, const StringMap& renames);

/// Each step's renames, oldest first, without those that were undone. With a run's id, gives only
/// the steps that came after that run.
std::vector<StringMap> rename_steps(Connection& db, std::int64_t since_run = 0);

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
