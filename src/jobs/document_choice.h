#pragma once

#include <string>

#include "base/flags.h"
#include "store/database.h"

namespace fstore {

namespace option {
constexpr Flag chosen_split{"split", "NAME", "The documents of this split"};
constexpr Flag chosen_where{"where", "SQL", "The documents that meet this condition"};
}  // namespace option

/// Whether either option was given.
bool chooses_documents(const Options& options);

/// Throws if the split has no document, unless it is `unlabelled`, which is often empty.
void require_chosen_split(Database db, const Options& options);

/// For `Session::documents_where`: what both options ask. With neither, every document meets it.
std::string document_condition(const Options& options);

}  // namespace fstore
