#pragma once

#include <string>
#include <string_view>

#include "base/flags.h"
#include "features/blocks.h"
#include "store/session.h"

// A block of terms is written
// [ANALYSIS[+chars|+unstemmed]:]FIELDS:LENGTH[^LEAD][~REACH][*][=WEIGHT]. docs/tuning.md explains
// each part.

namespace fstore {

namespace option {
constexpr Flag blocks{
    "blocks", "BLOCKS",
    "Blocks of terms, each as in title,text:2=0.5, with spaces between; see docs/tuning.md"};
}

/// Words, longer terms at less weight, and the title's words once more.
std::string default_blocks(const Analysis& analysis, std::size_t documents);

/// Characters and their pairs, with a space before. They make up for doubtful word breaks.
std::string ideograph_blocks(const std::string& analysis_name);

Block parse_block(Session& session, std::string_view spec, const std::string& usual_analysis);

/// Removes "=WEIGHT" from the end of an item of the option's list, and returns it, or else 1.
float take_weight(std::string_view& item, const Flag& list);

}  // namespace fstore
