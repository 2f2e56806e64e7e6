#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/evaluate.h"
#include "api/select.h"
#include "store/experiments.h"

namespace fstore {

using StepOptions = std::variant<AnalysisOptions, SelectOptions, TrainOptions, EvaluateOptions>;

/// A verb that an experiment can use as a step.
struct StepKind {
  std::string_view verb;
  const NamedKind* makes;  // null for `eval`, which only adds metrics to a model
  std::string_view name_key;
  StepOptions defaults;
};

/// One point of a grid.
struct Step {
  const StepKind* kind;
  std::string place;  // "FILE:LINE", for messages
  std::string name;
  std::string tag;
  StepOptions options;
  StringMap request;  // the options as the file gives them
  StringMap grid;     // this step's value of each list parameter
};

/// An experiment file (docs/experiments.md) with its grids expanded. It is self-contained.
struct Experiment : StoredExperiment {
  StringMap parameters;  // the effective values of the parameters that are not lists
  std::vector<Step> steps;
  std::vector<ResultTable> tables;
};

/// Throws, with the line number, on an unknown or misplaced key. `path` is not read: its stem is
/// the default name of the experiment.
Experiment parse_experiment(const std::string& path, std::string source, StringMap settings,
                            const FileReader& read);

/// Runs `work`, and prefixes `place` to any error message, unless the database itself has failed.
void at_place(const std::string& place, const std::function<void()>& work);

}  // namespace fstore
