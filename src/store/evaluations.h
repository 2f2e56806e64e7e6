#pragma once

#include "model/evaluation.h"
#include "store/connection.h"

// The tables `evaluations` and `category_evaluations`.

namespace fstore {

struct NamedMetric {
  const char* name;
  double Metrics::*member;
};

/// In the order of the view `metrics`.
inline constexpr NamedMetric named_metrics[] = {{"micro_f1", &Metrics::micro_f1},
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

/// Replaces any stored metrics for the same model and split.
void save_evaluation(Connection& db, std::int64_t model_id, const Evaluation& evaluation);

/// Whether the store already has exactly these metrics, and they are not marked stale.
bool holds_evaluation(Connection& db, std::int64_t model_id, const Evaluation& evaluation);

/// Loads the metrics only. The documents and scores behind them are not stored.
std::optional<Evaluation> load_evaluation(Connection& db, std::string_view model,
                                          std::string_view split);

/// Returns nullopt if no metrics are stored. With no split, checks all of the model's splits.
std::optional<bool> figures_are_stale(Connection& db, std::string_view model,
                                      const std::optional<std::string>& split = {});

/// The basis of each of a model's evaluations, by split.
StringMap evaluation_bases(Connection& db, std::int64_t model_id);

/// Sets `stale` for those of a model's evaluations whose basis matches the GLOB pattern.
void mark_evaluations(Connection& db, std::string_view model, bool stale,
                      std::string_view basis = "*");

/// For the models of one stored slice or, by default, those that have none.
void mark_evaluations_of_split_stale(Connection& db, std::string_view split,
                                     std::optional<std::int64_t> slice_id = {});

// The rows of the views `metrics` and `category_metrics`.
Table metrics_table(const std::string& model, const Evaluation& evaluation);
Table category_metrics_table(const std::string& model, const Evaluation& evaluation);

}  // namespace fstore
