// An evaluation as rows, for the store and for the user.

#include <charconv>
#include <cmath>

#include "base/strings.h"
#include "jobs/evaluation.h"
#include "store/bulk_insert.h"
#include "store/packed.h"
#include "store/runs.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

/// With the names and in the order of the view `metrics`, from `split` to `basis`.
Table figures(const Evaluation& evaluation) {
  constexpr std::pair<std::string_view, double Metrics::*> members[] = {
      {"micro_f1", &Metrics::micro_f1},
      {"macro_f1", &Metrics::macro_f1},
      {"micro_breakeven", &Metrics::micro_breakeven},
      {"accuracy", &Metrics::accuracy},
      {"micro_precision", &Metrics::micro_precision},
      {"micro_recall", &Metrics::micro_recall},
      {"macro_precision", &Metrics::macro_precision},
      {"macro_recall", &Metrics::macro_recall},
      {"macro_f1_present", &Metrics::macro_f1_present},
      {"paper_macro_f1", &Metrics::paper_macro_f1},
      {"macro_breakeven", &Metrics::macro_breakeven},
      {"precision_at_1", &Metrics::precision_at_1},
      {"precision_at_3", &Metrics::precision_at_3},
      {"precision_at_5", &Metrics::precision_at_5}};
  Table table;
  table.columns = {"split", "documents"};
  Row row{evaluation.split, std::ssize(evaluation.ids)};
  for (const auto& [name, member] : members) {
    table.columns.emplace_back(name);
    row.emplace_back(evaluation.metrics.*member);
  }
  table.columns.insert(table.columns.end(), {"unseen_labels", "basis"});
  row.insert(row.end(), {evaluation.unseen_labels, evaluation.basis});
  table.add(row);
  return table;
}

Table category_figures(const Evaluation& evaluation) {
  Table table;
  table.columns = {"category",  "positives", "tp", "fp",        "fn",
                   "precision", "recall",    "f1", "breakeven", "breakeven_hits"};
  for (std::size_t i = 0; i < evaluation.truth.categories.size(); ++i) {
    const CategoryMetrics& m = evaluation.metrics.categories[i];
    table.add({evaluation.truth.categories[i], m.positives, m.tp, m.fp, m.fn, m.precision, m.recall,
               m.f1, m.breakeven, m.breakeven_hits});
  }
  return table;
}

/// The table with one more column before the others, which has the same value in every row.
Table led_by(const std::string& column, const Value& value, Table table) {
  table.columns.insert(table.columns.begin(), column);
  for (Row& row : table.rows) row.insert(row.begin(), value);
  return table;
}

void insert_into(Database db, std::string_view name, const Table& table) {
  Query insert =
      db.query(fmt::format("INSERT INTO {} ({}) VALUES ({})", name, join(table.columns, ", "),
                           join(std::vector<std::string_view>(table.columns.size(), "?"), ", ")));
  for (const Row& row : table.rows) {
    insert.reset();
    for (std::size_t i = 0; i < row.size(); ++i) insert.bind(i + 1, row[i]);
    insert.run();
  }
}

/// Whether the rows that meet a condition on one parameter are those of the table.
bool holds(Database db, std::string_view source, std::int64_t id, const Table& table) {
  Table stored;
  db.query(fmt::format("SELECT {} FROM {}", join(table.columns, ", "), source), id).send_to(stored);
  return stored.rows == table.rows;
}

template <class Numbers, class Whole>
std::string json_array(const Numbers& numbers, Whole whole) {
  std::string json(2 + numbers.size() * 21, '[');
  char* end = json.data() + 1;
  for (const auto number : numbers) {
    end = std::to_chars(end, end + 20, whole(number)).ptr;
    *end++ = ',';
  }
  if (!numbers.empty()) --end;
  *end++ = ']';
  return {json.data(), end};
}

}  // namespace

void save_evaluation(Database db, std::int64_t model_id, const Evaluation& evaluation) {
  db.run("DELETE FROM evaluations WHERE model_id = ? AND split = ?", model_id, evaluation.split);
  insert_into(
      db, "evaluations",
      led_by("model_id", model_id,
             led_by("data_digest", digest_text(evaluation.data_digest), figures(evaluation))));
  insert_into(db, "category_evaluations",
              led_by("evaluation_id", db.last_id(), category_figures(evaluation)));
}

bool holds_evaluation(Database db, std::int64_t model_id, const Evaluation& evaluation) {
  const auto id = db.integer(
      "SELECT id FROM evaluations WHERE (model_id, split, data_digest, stale) = (?, ?, ?, 0)",
      model_id, evaluation.split, digest_text(evaluation.data_digest));
  return id && holds(db, "evaluations WHERE id = ?", *id, figures(evaluation)) &&
         holds(db, "category_evaluations WHERE evaluation_id = ? ORDER BY category", *id,
               category_figures(evaluation));
}

void save_predictions(Database db, std::int64_t model_id, const Model& model,
                      std::span<const std::int64_t> ids, const Scores& scores,
                      const Ragged<std::uint32_t>& assigned) {
  struct Packed {
    Verdict best;
    std::string assigned;
    std::string scores;
  };
  constexpr std::size_t step = 4096;
  if (db.integer("SELECT 1 FROM packed_predictions WHERE model_id = ?", model_id)) {
    Query erase = db.query("DELETE FROM packed_predictions WHERE model_id = ? AND document_id = ?");
    for (const std::int64_t id : ids) erase.with(model_id, id).run();
  }
  BulkInsert insert(db, "packed_predictions", 7);
  for (std::size_t first = 0; first < ids.size(); first += step) {
    std::vector<Packed> rows(std::min(step, ids.size() - first));
    parallel_ranges(rows.size(), 128, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        rows[i] = {model.decision().verdicts(scores[first + i], 1)[0],
                   json_array(assigned[first + i], std::identity()),
                   json_array(scores[first + i],
                              [](double score) { return std::llrint(score * score_units); })};
      }
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
      insert.add(model_id, ids[first + i], rows[i].best.category, rows[i].best.probability,
                 rows[i].assigned, rows[i].scores,
                 prediction_checksum(ids[first + i], rows[i].best.category,
                                     rows[i].best.probability, rows[i].assigned, rows[i].scores));
    }
    insert.flush();
  }
}

void require_sound_predictions(Database db) {
  Query row = db.query(
      "SELECT document_id, best, probability, assigned, scores, checksum FROM packed_predictions");
  while (row.next()) {
    if (prediction_checksum(row.integer(0), row.integer(1), row.real(2), row.blob(3),
                            row.blob(4)) != row.integer(5)) {
      damaged_document(row.integer(0));
    }
  }
}

void send_metrics(const std::string& model, const Evaluation& evaluation, RowSink& rows) {
  Table table = led_by("model", model, figures(evaluation));
  if (evaluation.ids.empty()) table.rows.clear();
  table.send_to(rows);
}

void send_category_metrics(const std::string& model, const Evaluation& evaluation, RowSink& rows) {
  led_by("model", model, led_by("split", evaluation.split, category_figures(evaluation)))
      .send_to(rows);
}

}  // namespace fstore
