#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/evaluate.h"
#include "api/select.h"

namespace fstore {

using StepOptions = std::variant<AnalysisOptions, SelectOptions, TrainOptions, EvaluateOptions>;

/// What an experiment may use as a step.
struct StepKind {
  std::string_view verb;
  const NamedKind* makes;  // none for `eval`, which adds figures to a model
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
  StringMap grid;     // the value of each list that it is repeated over
};

struct Figure {
  std::string kind;
  std::string x;
  std::string y;
  std::string series;  // or empty
  bool log_x = false;
};

/// A query whose rows are kept as a result.
struct ResultTable {
  std::string place;
  std::string name;
  std::string title;
  std::string note;
  std::string query;
  std::optional<Figure> figure;
  bool printed = true;
};

/// An experiment file (docs/experiments.md) with its grids written out. It needs no other file.
struct Experiment {
  std::string name;
  std::string title;
  std::string description;
  std::string source;    // the TOML
  StringMap settings;    // the parameters that were given other values than the file's
  StringMap parameters;  // those that are not lists, with the values in force
  StringMap files;       // the content of each file that it names
  std::vector<Step> steps;
  std::vector<ResultTable> tables;
};

/// Throws, naming the line, at whatever is misspelt or out of place. The stem of `path` is the
/// experiment's name unless it gives one; the path is not read.
Experiment parse_experiment(const std::string& path, std::string source, StringMap settings,
                            const FileReader& read);

/// Runs `work`, and puts the place before the message of any failure that is not the store's own.
void at_place(const std::string& place, const std::function<void()>& work);

}  // namespace fstore
