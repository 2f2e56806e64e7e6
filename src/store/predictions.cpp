#include "store/predictions.h"

#include <charconv>
#include <cmath>

#include "store/bulk_insert.h"
#include "store/packed.h"
#include "store/text_batch.h"

namespace fstore {

namespace {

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

void save_predictions(Connection& db, std::int64_t model_id, const Model& model,
                      std::span<const std::int64_t> ids, const Scores& scores,
                      const Ragged<std::uint32_t>& assigned) {
  struct Packed {
    Verdict best;
    std::string assigned;
    std::string scores;
  };
  constexpr std::size_t step = 4096;
  if (db.integer("SELECT 1 FROM packed_predictions WHERE model_id = ?", model_id)) {
    Statement erase =
        db.query("DELETE FROM packed_predictions WHERE model_id = ? AND document_id = ?");
    for (const std::int64_t id : ids) erase.with(model_id, id).run();
  }
  BulkInsert insert(db, "packed_predictions", 7);
  for (std::size_t first = 0; first < ids.size(); first += step) {
    std::vector<Packed> rows(std::min(step, ids.size() - first));
    parallel_ranges(rows.size(), 128, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        rows[i] = {model.decision().verdicts(scores, first + i, 1)[0],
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
  }
  insert.flush();
}

void delete_outdated_predictions(Connection& db) {
  db.run(
      "DELETE FROM packed_predictions WHERE model_id IN (SELECT id FROM models) "
      "AND document_id IN (SELECT document_id FROM edits WHERE changed = 'text')");
}

}  // namespace fstore
