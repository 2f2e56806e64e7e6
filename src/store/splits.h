#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "store/connection.h"
#include "text/copies.h"

// The rules that assign documents to splits. `first_placement` looks at one document alone. Once a
// batch is stored, the two `settle` functions apply the rules that depend on other documents. These
// rules never move a labelled document that already had a split, so a test document never leaks
// into training, even if its text is edited.

namespace fstore {

constexpr std::string_view unlabelled_split = "unlabelled";

/// The automatic split of a text. About a fifth of all texts are for testing.
std::string_view split_by_hash(const TextHashes& hashes);

struct Placement {
  std::string_view split;
  std::string_view awaited;  // for an unlabelled document: the split to join once labelled
  bool automatic = false;    // no split was given
};

/// `given` is the split that the user named, or empty. `could_be_labelled` is false if the file has
/// no label column, in which case a missing label cannot mean "none of the categories".
Placement first_placement(std::string_view given, bool labelled, bool could_be_labelled,
                          const TextHashes& hashes);

/// Moves a stored document to the split that the user named.
void give_split(Connection& db, std::int64_t id, const Placement& placement);

/// A labelled document that has just been stored with an automatic placement.
struct Newcomer {
  std::int64_t id;
  TextHashes hashes;
  std::optional<bool> picked_at_random;  // set if it was offered for labelling; see store/picks.h
};

/// One document's change of split.
struct Move {
  std::string from, to;
};

/// Keeps copies of a text together: a newcomer joins the split of its stored copies, or of its
/// first new copy. Then a category with no training document gets some of its new test documents.
std::vector<Move> settle_newcomers(Connection& db, std::vector<Newcomer> newcomers);

/// Decides what a blank label means for the given documents of `train` and `test`. In multi-label
/// data with a user-given split, the document is an example of no category. Otherwise it moves to
/// `unlabelled`, and returns to its split when it gets a label.
std::vector<Move> settle_blank_labels(Connection& db, std::span<const std::int64_t> ids);

/// Moves documents that have lost their labels to `unlabelled`, even in multi-label data. Each
/// returns to its split when it gets a label.
void await_labels(Connection& db, std::span<const std::int64_t> ids);

/// The part of `refresh` that applies these rules to the documents that were edited.
void assign_splits(Connection& db);

/// Where `settle_newcomers` would put the documents that neither have nor await a split, if they
/// were all labelled now. The rule about categories is left out, because it depends on the labels.
class ProspectiveSplits {
 public:
  explicit ProspectiveSplits(Connection& db);

  /// Ask in order of id, since the first of some copies decides for all of them.
  const std::string& of(std::int64_t id, const TextHashes& hashes);

 private:
  Statement copies_;
  std::unordered_map<std::uint64_t, std::string> by_copy_hash_;
};

/// Records that the documents of these splits have changed.
void splits_changed(Connection& db, const std::set<std::string, std::less<>>& splits);

}  // namespace fstore
