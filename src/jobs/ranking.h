#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/flags.h"
#include "base/table.h"
#include "features/blocks.h"
#include "store/session.h"

namespace fstore {

namespace option {
constexpr Flag by{"by", "MEASURE",
                  "documents, df, ig, chi2, or, mi, g2, bns, logodds, npmi, novelty, "
                  "conditional, or an SQL expression over a, b, c, d",
                  "chi2"};
constexpr Flag combine{"combine", "avg|max|sum", "How the categories' scores become one", "avg"};
constexpr Flag category{"category", "NAME", "For this category alone"};
constexpr Flag per_category{"per-category", "", "For each category"};
constexpr Flag length{"length", "N[-M]", "The terms' lengths in words; by default the analysis's"};
constexpr Flag fields{"fields", "FIELDS", "Where terms count: title, text or both", "title,text"};
constexpr Flag limit{"limit", "N", "How many terms to take, or all"};
constexpr Flag reduce{"reduce", "RHO", "Take r(1 - RHO) terms, r being the number of words"};
constexpr Flag cutoff{"cutoff", "X", "Take the terms that score at least this"};
constexpr Flag limit_like{"limit-like", "SET", "Take as many terms as that feature set has"};
constexpr Flag min_documents{"min-documents", "N", "Leave out terms in fewer training documents"};
constexpr Flag window{"window", "N|WEIGHTS",
                      "novelty: the window's width, or its characters' weights"};
constexpr Flag most{"most", "N", "novelty: the most terms to select per category, length and side"};
}  // namespace option

const FlagList& ranking_options();

struct RankedTerm : SelectedTerm {
  std::optional<double> score;
  std::int64_t rank = 0;  // within its category, if it has one
  std::int64_t documents = 0;
  Row more;  // what else the query gave
};

struct Ranking {
  std::vector<RankedTerm> terms;
  std::vector<std::string> more_columns;
};

/// Differs only for novelty, whose selection is more than its best terms, and in the default limit.
enum class RankFor { listing, selecting };

/// Runs the query of queries/ that the options call for, on the session's training documents.
Ranking rank_terms(Session& session, const Options& options, RankFor purpose);

/// Whether a term ranked for one category, by a measure, is commoner inside it than outside.
bool leans_for(const RankedTerm& term, const Labels& training,
               const std::vector<std::uint32_t>& sizes);

/// Numbers the terms from 1 within each category, or among those with none.
void number_ranks(std::vector<RankedTerm>& terms);

}  // namespace fstore
