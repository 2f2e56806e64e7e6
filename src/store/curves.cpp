#include "store/curves.h"

namespace fstore {

void save_curve(Connection& db, const std::vector<CurvePoint>& points,
                const std::optional<std::string>& model, std::string_view basis) {
  constexpr Choice<CurveTrend> trends[] = {
      {"rising", CurveTrend::rising}, {"flat", CurveTrend::flat}, {"unclear", CurveTrend::unclear}};
  db.run("DELETE FROM curve_points");
  Statement insert = db.query(
      "INSERT INTO curve_points (documents, micro_f1, macro_f1, model, basis, revision) "
      "SELECT ?, ?, ?, ?, ?, number FROM revision");
  Statement add_gain = db.query(
      "UPDATE curve_points SET (micro_gain_low, micro_gain_high, macro_gain_low, macro_gain_high, "
      "trend) = (?, ?, ?, ?, ?) WHERE documents = ?");
  for (const auto& [documents, micro_f1, macro_f1, gain] : points) {
    insert.with(documents, micro_f1, macro_f1, model, basis).run();
    if (!gain) continue;
    add_gain
        .with(gain->micro.low, gain->micro.high, gain->macro.low, gain->macro.high,
              choice_name(trends, gain->trend()), documents)
        .run();
  }
}

Table curve_rows(Connection& db) {
  return db
      .query(
          "SELECT documents, micro_f1, macro_f1, micro_gain, micro_gain_low, micro_gain_high, "
          "macro_gain, macro_gain_low, macro_gain_high, trend FROM learning_curve ORDER BY 1")
      .table();
}

}  // namespace fstore
