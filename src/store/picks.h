#pragma once

#include <vector>

#include "store/connection.h"
#include "text/copies.h"

// The documents that may be offered for labelling, and the table `label_picks` of those that were.

namespace fstore {

struct UnlabelledDocument {
  std::int64_t id;
  TextHashes hashes;
  bool for_test;  // whether a label would take it to `test`
};

/// The unlabelled documents of every split, in order of id. Left out are those that the user put in
/// `test`, copies of those or of a labelled text, and all but the first of other copies.
std::vector<UnlabelledDocument> labelling_pool(Connection& db);

/// The ids of the documents that are in `test` or will return there, ascending.
std::vector<std::int64_t> documents_for_test(Connection& db);

std::size_t count_labelled(Connection& db);

void record_pick(Connection& db, std::int64_t id, bool at_random);
bool was_picked(Connection& db, std::int64_t id);

/// The ids of the documents that were offered because a model doubted them, ascending.
std::vector<std::int64_t> picks_for_doubt(Connection& db);

/// A part of `refresh`. A document is no longer a pick once it is deleted, or given another split.
void forget_picks_of_moved_documents(Connection& db);

}  // namespace fstore
