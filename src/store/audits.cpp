#include "store/audits.h"

#include "base/json_value.h"
#include "base/strings.h"

namespace fstore {

void save_audit(Connection& db, std::string_view kind, const Audit& audit,
                std::optional<std::int64_t> slice_id) {
  db.run("DELETE FROM audit_runs WHERE kind = ?", kind);
  db.run("INSERT INTO audit_runs SELECT ?, number, ?, ?, ?, ?, ? FROM revision", kind, audit.found,
         audit.summary, audit.micro_f1, audit.micro_f1_without_copies, slice_id);
  Statement insert = db.query("INSERT INTO audit_findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  std::size_t rank = 0;
  for (const AuditFinding& row : audit.findings) {
    nlohmann::json passages = nlohmann::json::array();
    for (const auto& [field, place] : row.passages)
      passages.push_back({static_cast<int>(field), place.begin, place.end - place.begin});
    insert
        .with(kind, ++rank, row.score, row.document_id, row.other_id, row.finding, row.label,
              row.suggested, dump(passages))
        .run();
  }
}

Table audit_rows(Connection& db, const std::vector<std::string>& kinds, std::string_view columns,
                 std::size_t limit, bool whole_texts) {
  const std::string_view text =
      whole_texts
          ? "title, text"
          : "substr(trim(replace(printf('%s %s', title, text), char(10), ' ')), 1, 80) AS text";
  return db
      .query(fmt::format("SELECT kind, rank, score, document_id, key AS id, finding, {}, {} "
                         "FROM audit WHERE instr(?1, ' ' || kind || ' ') AND rank <= ?2 "
                         "ORDER BY instr(?1, ' ' || kind || ' '), rank",
                         columns, text),
             fmt::format(" {} ", join(kinds, " ")), limit)
      .table();
}

}  // namespace fstore
