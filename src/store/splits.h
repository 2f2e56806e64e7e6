#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/connection.h"
#include "text/copies.h"

// The rules that say which split a document is in. A document is first placed by what is known of
// it alone. Once a batch is stored, the two `settle` functions apply the rules that look at other
// documents. Nothing here moves a document that already had a split and still has a label, so one
// that was tested on never joins training, even if its text is edited.

namespace fstore {

constexpr std::string_view unlabelled_split = "unlabelled";

struct Placement {
  std::string_view split;
  std::string_view awaited;  // while it is unlabelled: the split that a label takes it to
  bool automatic = false;    // no split was given
};

/// `given` is the split that the user named, or empty. `could_be_labelled` is false if the file has
/// no place for labels, so that having none cannot mean "none of the categories".
Placement first_placement(std::string_view given, bool labelled, bool could_be_labelled,
                          const TextHashes& hashes);

/// Puts a stored document where the user said.
void give_split(Connection& db, std::int64_t id, const Placement& placement);

/// A labelled document that has just been stored with an automatic placement.
struct Newcomer {
  std::int64_t id;
  TextHashes hashes;
};

/// One document's change of split.
struct Move {
  std::string from, to;
};

/// A newcomer joins its stored copies, or else the first of its copies among the newcomers. Then
/// each category that has only new test documents gets some of them for training.
std::vector<Move> settle_newcomers(Connection& db, std::vector<Newcomer> newcomers);

/// Decides what a blank label means for those documents of `train` and `test`. In multi-label data
/// with a given split, they are examples of no category. Otherwise they are not labelled yet, and
/// wait in `unlabelled` until a label brings them back.
std::vector<Move> settle_blank_labels(Connection& db, std::span<const std::int64_t> ids);

/// The part of `refresh` that applies these rules to the documents that were edited.
void assign_splits(Connection& db);

/// Records that the documents of these splits have changed.
void splits_changed(Connection& db, const std::set<std::string, std::less<>>& splits);

}  // namespace fstore
