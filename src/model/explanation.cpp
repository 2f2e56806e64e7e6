#include "model/explanation.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "model/fragments.h"

namespace fstore {

Explanation::Explanation(const Model& model, Vectorizer& vectorizer, Text text)
    : Explanation(model, vectorizer, text, {}, model.score_vectors({&text, 1})) {}

Explanation::Explanation(const Model& model, Vectorizer& vectorizer, Text text,
                         const Dataset& stored)
    : Explanation(model, vectorizer, text, known_extras(model.vocabulary(), stored).items,
                  model.score_vectors(stored)) {}

Explanation::Explanation(const Model& model, Vectorizer& vectorizer, Text text, SparseRow extras,
                         Scores of_vector)
    : model_(model),
      text_(text),
      findings_(vectorizer.locate(text)),
      unadjusted_(model.categories().size()),
      of_vector_(std::move(of_vector)),
      scores_(of_vector_) {
  std::ranges::stable_sort(findings_, {}, &Vectorizer::Finding::feature);
  const float familiarity = vectorizer.add(text, extras, features_);
  model.classifier().score(features_, unadjusted_);
  std::ranges::transform(unadjusted_, of_vector_[0], unadjusted_.begin(), std::plus());
  model.score(features_, familiarity, scores_, 0);
}

void Explanation::add_findings(std::uint32_t feature, Cause& cause) const {
  auto found = std::ranges::lower_bound(findings_, feature, {}, &Vectorizer::Finding::feature);
  for (; found != findings_.end() && found->feature == feature; ++found)
    cause.findings.push_back(*found);
}

std::vector<Cause> Explanation::causes(std::uint32_t category) const {
  std::vector<Cause> causes;
  if (model_.meaning() && !says_nothing(of_vector_[0])) {
    causes.push_back({.kind = "encoder",
                      .term = model_.meaning()->embedder().name(),
                      .contribution = of_vector_[0][category]});
  } else if (model_.knows_nothing_of(features_)) {
    return {Cause{.kind = "bias", .contribution = 0}};
  }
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
