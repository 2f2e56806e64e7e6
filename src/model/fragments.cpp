#include "model/fragments.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/strings.h"

namespace fstore {

namespace {

using Spot = std::tuple<Field, std::uint32_t, std::uint32_t>;

Spot spot_of(const Vectorizer::Finding& finding) {
  return {finding.field, finding.place.begin, finding.place.end};
}

}  // namespace

void merge_fragments(const Vocabulary& vocabulary, Text text,
                     std::span<const Vectorizer::Finding> findings, std::vector<Cause>& causes) {
  if (std::ranges::none_of(vocabulary.sources(), &Vocabulary::Source::is_of_characters) ||
      std::ranges::all_of(vocabulary.sources(), &Vocabulary::Source::is_of_characters)) {
    return;
  }
  const auto source_of = [&](const Vectorizer::Finding& finding) -> const Vocabulary::Source& {
    return vocabulary.sources()[vocabulary.group_of(finding.feature)->source];
  };
  // Where several terms cover the same words, the first block's term gets the fragments.
  std::map<Spot, std::uint32_t> feature_at;
  for (const Vectorizer::Finding& finding : findings) {
    if (!source_of(finding).is_of_characters())
      feature_at.try_emplace(spot_of(finding), finding.feature);
  }

  std::vector<Cause> fragments;
  std::vector<Cause> merged;
  std::map<std::uint32_t, std::size_t> known;  // positions in `merged`, by feature
  std::map<std::string, std::size_t> unknown;  // by folded wording
  for (Cause& cause : causes) {
    const bool is_term = cause.kind == "term" && !cause.findings.empty();
    if (is_term && source_of(cause.findings[0]).is_of_characters()) {
      fragments.push_back(std::move(cause));
      continue;
    }
    if (is_term) known.emplace(cause.findings[0].feature, merged.size());
    merged.push_back(std::move(cause));
  }

  std::map<Spot, std::pair<Vectorizer::Finding, double>> sums;
  for (const Cause& fragment : fragments) {
    for (const Vectorizer::Finding& finding : fragment.findings) {
      sums.try_emplace(spot_of(finding), finding, 0).first->second.second +=
          fragment.contribution / fragment.findings.size();
    }
  }

  const std::size_t listed = merged.size();
  for (const auto& [spot, sum] : sums) {
    Vectorizer::Finding finding = sum.first;
    Cause word{.kind = "term", .contribution = 0};
    word.wording = collapse_spaces(finding.place.in(text[finding.field]));
    std::size_t at = 0;
    if (const auto found = feature_at.find(spot); found != feature_at.end()) {
      // The term has no cause yet if its weight was pruned.
      finding.feature = found->second;
      at = known.try_emplace(finding.feature, merged.size()).first->second;
      const Vocabulary::Description described = vocabulary.describe(finding.feature);
      word.term = described.term;
      word.field = described.field;
    } else {
      word.term = fold_case(word.wording, source_of(finding).analysis.casing);
      word.field = name_of(vocabulary.group_of(finding.feature)->shape.fields);
      at = unknown.try_emplace(word.term, merged.size()).first->second;
    }
    if (at == merged.size()) merged.push_back(std::move(word));
    if (at >= listed) merged[at].findings.push_back(finding);
    merged[at].contribution += sum.second;
  }
  causes = std::move(merged);
}

}  // namespace fstore
