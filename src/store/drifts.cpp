#include "store/drifts.h"

#include "base/json_value.h"
#include "store/names.h"
#include "store/table_rows.h"

namespace fstore {

Table drift_figures(const DriftCheck& check) {
  Table table;
  Row row;
  const auto add = [&](const std::string& name, Value value) {
    table.columns.push_back(name);
    row.push_back(std::move(value));
  };
  const auto add_count = [&](const char* name, std::int64_t count) { add(name, count); };
  const auto add_sign = [&](const std::string& name, const DriftSign& sign) {
    add(name + "_share", sign.share);
    add(name + "_p", sign.p);
  };
  add("model", check.model);
  add_count("drift", check.found() ? 1 : 0);
  add("summary", check.summary());
  add_count("texts", check.texts);
  add_count("new_texts", check.new_texts);
  add_count("reference_texts", check.reference_texts);
  add("usual_accuracy", check.usual_accuracy);
  add("expected_accuracy", check.expected_accuracy);
  add("accuracy_if_groups_fit", check.accuracy_if_groups_fit);
  add_sign("grouped", check.new_topics);
  add_sign("unfamiliar", check.unfamiliar);
  add_sign("moved", check.moved);
  table.add(row);
  return table;
}

void save_drift_check(Connection& db, const DriftCheck& check) {
  db.run(
      "DELETE FROM drift_run_groups WHERE check_id IN (SELECT id FROM drift_runs WHERE model = ?)",
      check.model);
  insert_rows(db, "drift_runs",
              drift_figures(check)
                  .led_by("model_id", id_of(db, model_kind, check.model))
                  .led_by("source", check.source)
                  .led_by("checked_at", or_null(db.text("SELECT strftime('%Y-%m-%dT%H:%M:%SZ')"))));
  const std::int64_t id = db.getLastInsertRowid();
  Statement add_share = db.query("INSERT INTO drift_run_shares VALUES (?, ?, ?, ?, ?, ?)");
  for (const CategoryShare& share : check.shares)
    add_share.with(id, share.category, share.training, share.batch, share.p, share.moved()).run();
  Statement add_text = db.query("INSERT INTO drift_run_texts VALUES (?, ?, ?, ?, ?, ?)");
  for (std::size_t i = 0; i < check.groups.size(); ++i) {
    const DriftGroup& group = check.groups[i];
    db.run("INSERT INTO drift_run_groups VALUES (NULL, ?, ?, ?, ?, ?, ?)", id, i + 1,
           group.rows.size(), dump(nlohmann::json(group.phrases)), group.nearest, group.p);
    const std::int64_t group_id = db.getLastInsertRowid();
    std::size_t rank = 0;
    for (const auto& [key, document_id, copy_hash, example] : check.members[i])
      add_text.with(group_id, ++rank, key, document_id, copy_hash, example).run();
  }
}

void delete_drift_checks(Connection& db, std::string_view model) {
  db.run("DELETE FROM drift_runs WHERE model = ?", model);
}

}  // namespace fstore
