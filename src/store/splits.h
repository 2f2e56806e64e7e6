#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/connection.h"

namespace fstore {

constexpr std::string_view unlabelled_split = "unlabelled";

/// About a fifth of all texts are for testing. Copies share a split, and additions move nothing.
std::string_view automatic_split(std::uint64_t text_hash);

/// Decides what having no label means for those documents of `train` and `test`. In multi-label
/// data with a given split it means "none of the categories", and they stay; otherwise "not
/// labelled yet", and they wait in `unlabelled` until a label brings them back. Returns the split
/// that each of those left.
std::vector<std::string> settle_blank_labels(Connection& db, std::span<const std::int64_t> ids);

/// Records that the documents of these splits have changed.
void splits_changed(Connection& db, const std::set<std::string, std::less<>>& splits);

}  // namespace fstore
