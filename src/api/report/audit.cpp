// The stored findings of fstore audit.

#include <algorithm>

#include "api/report/sections.h"

namespace fstore::report {

namespace {

/// Adds the document's labels, and what the finding suggests doing with them.
void add_advice(const Dataset& documents, bool multi_label, const json& kind, json& finding) {
  const auto at =
      std::ranges::lower_bound(documents.ids, finding["document_id"].get<std::int64_t>());
  const bool is_held = at != documents.ids.end() && *at == finding["document_id"];
  finding["labels"] = is_held ? json(documents.labels.names(at - documents.ids.begin())) : json();
  const json label = finding["label"];
  const json suggested = finding["suggested"];
  if (kind == "giveaways") {
    finding["gives_away"] = label;
  } else if (finding["is_doubt"] == 0) {
    finding["perhaps"] = suggested;
  } else if (multi_label || label.is_null() || suggested.is_null()) {
    finding["add"] = suggested;
    finding["remove"] = label;
  } else {
    finding["change_to"] = suggested;
  }
}

}  // namespace

json audit_section(const Subject& subject) {
  const bool multi_label = !subject.training->labels.single();
  const Value ids = subject.slice.where ? Value(dump(subject.documents->ids)) : Value();
  json audits = json::array();
  json terms = json::array();
  for (json audit : subject.rows_of("audits")) {
    if (!subject.has_target(audit["target"])) continue;
    json findings =
        subject.rows_of("findings", {{":kind", audit["kind"].get<std::string>()}, {":ids", ids}});
    for (json& finding : findings)
      add_advice(*subject.documents, multi_label, audit["kind"], finding);
    const bool narrowed = subject.slice.where && audit["condition"] != *subject.slice.where;
    if (!findings.empty()) {
      const auto found = findings[0]["found"].get<std::size_t>() +
                         (narrowed ? 0 : audit["unstored"].get<std::size_t>());
      audit["total"] = found;
      audit["cut"] = cut_note(findings.size(), found, "findings");
      terms.push_back(audit["measure"]);
    }
    audit["narrowed"] = narrowed;
    audit["findings"] = std::move(findings);
    audits.push_back(std::move(audit));
  }
  return audits.empty() ? json() : json{{"audits", audits}, {"terms", terms}};
}

}  // namespace fstore::report
