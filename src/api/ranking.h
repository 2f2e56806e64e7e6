#pragma once

#include "store/feature_sets.h"
#include "store/store.h"
#include "terms/top_k.h"

namespace fstore {

/// Which of a category's terms to rank: those commoner inside it than outside, the rarer, or both.
enum class Leans { towards, against, either };

/// How terms are scored, and how many are taken.
struct RankOptions {
  std::string by = "chi2";
  Combine combine = Combine::avg;
  std::optional<std::string> category;
  bool per_category = false;
  std::optional<Lengths> length;
  Fields fields = Fields::both;
  std::optional<std::int64_t> limit;  // may be `no_limit`
  std::optional<double> reduce;
  std::optional<double> cutoff;
  std::optional<std::string> limit_like;
  std::optional<std::uint32_t> min_documents;
  std::optional<std::string> window;
  std::optional<std::int64_t> most;
  std::string analysis = "default";
  std::optional<Leans> leans;

  OptionList options();

  /// Turns `limit_like` into a limit. `feature_set` looks up a feature set by name.
  void resolve_limit(const std::function<FeatureSet(const std::string&)>& feature_set);
};

struct Ranking {
  std::vector<RankedTerm> terms;
  std::vector<std::string> more_columns;  // the names of each term's `more`
};

/// `selecting` has a higher default limit, by default also takes the terms that speak against a
/// category, and for novelty follows the pairs paper's procedure.
enum class RankFor { listing, selecting };

/// Ranks the terms of `training` with the matching query of queries/. Call `resolve_limit` first.
Ranking rank_terms(Connection& db, Session& session, const std::shared_ptr<Dataset>& training,
                   const RankOptions& options, RankFor purpose);

/// Whether a term ranked for one category is more frequent inside that category than outside.
bool leans_for(const RankedTerm& term, const Labels& training,
               const std::vector<std::uint32_t>& sizes);

/// Assigns ranks from 1 within each category. Terms with no category form one group.
void number_ranks(std::vector<RankedTerm>& terms);

struct TopTerms : Ranking {
  std::vector<std::string> wordings;  // how each term is most often written
  std::vector<bool> lean_for;         // by `leans_for`; empty if the ranking has no direction
};

struct TopOptions {
  RankOptions ranking;
  Slice slice;
  bool all = false;  // count every split, to describe the collection

  OptionList options();
};

/// The best terms of the training split, or of all documents.
TopTerms top_terms(Store& store, const TopOptions& asked = {});

}  // namespace fstore
