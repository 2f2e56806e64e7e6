#include "model/explanation.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "model/fragments.h"

namespace fstore {

Explanation::Explanation(const Model& model, Vectorizer& vectorizer, Text text, SparseRow extras)
    : model_(model),
      text_(text),
      findings_(vectorizer.locate(text)),
      scores_(1, model.categories().size()) {
  std::ranges::stable_sort(findings_, {}, &Vectorizer::Finding::feature);
  scores_.familiarities = {vectorizer.add(text, extras, features_)};
  scores_.familiarities[0] *= model.specificity().factor(features_);
  unadjusted_.resize(scores_.columns());
  model.classifier().score(features_, unadjusted_);
  model.score(features_, scores_[0]);
}

void Explanation::add_findings(std::uint32_t feature, Cause& cause) const {
  auto found = std::ranges::lower_bound(findings_, feature, {}, &Vectorizer::Finding::feature);
  for (; found != findings_.end() && found->feature == feature; ++found)
    cause.findings.push_back(*found);
}

std::vector<Cause> Explanation::causes(std::uint32_t category) const {
  if (model_.knows_nothing_of(features_)) return {Cause{.kind = "bias", .contribution = 0}};
  std::vector<Cause> causes;
  std::vector<Reason> reasons = model_.classifier().explain(features_, category);
  std::ranges::copy(model_.adjustment().explain(unadjusted_, category),
                    std::back_inserter(reasons));
  for (const Reason& reason : reasons) {
    Cause& cause = causes.emplace_back(Cause{.kind = "bias", .contribution = reason.contribution});
    if (reason.kind == Reason::Kind::feature) {
      Vocabulary::Description feature = model_.vocabulary().describe(reason.index);
      cause.kind = feature.analysis.empty() ? "extra" : "term";
      cause.term = std::move(feature.term);
      cause.field = std::move(feature.field);
      add_findings(reason.index, cause);
      if (cause.findings.empty()) continue;
      cause.wording = collapse_spaces(cause.findings[0].place.in(text_[cause.findings[0].field]));
    } else if (reason.kind == Reason::Kind::neighbour) {
      cause.kind = "neighbour";
      cause.document_id = model_.training_ids()[reason.index];
    } else if (reason.kind == Reason::Kind::category) {
      cause.kind = "category";
      cause.term = model_.categories()[reason.index];
    } else if (reason.kind == Reason::Kind::rule) {
      const Rule rule = model_.classifier().rules(category).at(reason.index);
      cause.kind = "rule";
      cause.term = write_rule(model_.vocabulary(), rule);
      for (const std::uint32_t feature : rule.present) add_findings(feature, cause);
    }
  }
  merge_fragments(model_.vocabulary(), text_, findings_, causes);
  std::ranges::stable_sort(causes, {},
                           [](const Cause& cause) { return -std::abs(cause.contribution); });
  return causes;
}

std::vector<Explained> Explanation::summary(const std::optional<std::string>& category,
                                            std::size_t limit) const {
  Indices chosen;
  for (const Verdict& verdict : model_.decision().verdicts(scores_, 0, 1))
    chosen.push_back(verdict.category);
  if (category) chosen = {find_category(model_.categories(), *category)};
  std::vector<Explained> all;
  for (const std::uint32_t each : chosen) {
    std::vector<Cause> listed = causes(each);
    if (limit != 0 && listed.size() > limit + 1) {
      Cause rest{.kind = "rest", .contribution = 0};
      for (const Cause& cause : std::span(listed).subspan(limit))
        rest.contribution += cause.contribution;
      listed.resize(limit);
      listed.push_back(rest);
    }
    all.push_back({model_.categories()[each], scores_[0][each], std::move(listed)});
  }
  return all;
}

std::string write_rule(const Vocabulary& vocabulary, const Rule& rule) {
  std::vector<std::string> conditions;
  for (const auto* features : {&rule.present, &rule.absent}) {
    for (const std::uint32_t feature : *features) {
      const Vocabulary::Description described = vocabulary.describe(feature);
      conditions.push_back(
          fmt::format("{}\"{}\"", features == &rule.absent ? "not " : "", described.term));
      if (described.field != name_of(Fields::both)) conditions.back() += " in " + described.field;
    }
  }
  return conditions.empty() ? "always" : join(conditions, " and ");
}

}  // namespace fstore
