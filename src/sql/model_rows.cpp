#include "sql/model_rows.h"

#include <algorithm>

#include "base/strings.h"
#include "store/database.h"

namespace fstore {

namespace {

Value text_or_null(const std::string& text) { return text.empty() ? Value() : text; }

std::string has_feature(const Vocabulary& vocabulary, std::uint32_t feature) {
  const auto [analysis, field, term] = vocabulary.describe(feature);
  if (analysis.empty()) {
    return fmt::format(
        "EXISTS (SELECT 1 FROM {} AS x WHERE x.document_id = documents.id AND "
        "CAST(x.feature AS TEXT) = {})",
        quote_name(field), quote_text(term));
  }
  const std::size_t length = term_length(term);
  const auto source = std::ranges::find(vocabulary.sources(), analysis, &Vocabulary::Source::name);
  return fmt::format(
      "EXISTS (SELECT 1 FROM {} AS o WHERE o.analysis = {} AND o.document_id = documents.id AND "
      "o.length = {} AND o.term = {}{})",
      length <= source->analysis.ngrams ? "occurrences" : "ngrams", quote_text(analysis), length,
      quote_text(term),
      field == name_of(Fields::both) ? "" : " AND o.field = " + quote_text(field));
}

}  // namespace

Row cause_row(const std::string& category, double score, const Cause& cause) {
  return {category,
          std::string(cause.kind),
          text_or_null(cause.term),
          text_or_null(cause.wording),
          text_or_null(cause.field),
          or_null(cause.document_id),
          cause.kind == "similar" ? Value() : cause.contribution,
          score};
}

std::string rule_condition(const Vocabulary& vocabulary, const Rule& rule) {
  std::vector<std::string> conditions;
  conditions.reserve(rule.present.size() + rule.absent.size());
  for (const std::uint32_t feature : rule.present)
    conditions.push_back(has_feature(vocabulary, feature));
  for (const std::uint32_t feature : rule.absent) {
    conditions.push_back("NOT " + has_feature(vocabulary, feature));
  }
  return conditions.empty() ? "1" : join(conditions, " AND ");
}

}  // namespace fstore
