#pragma once

#include "jobs/output_file.h"
#include "jobs/verb.h"

// The writers behind `fstore export`. docs/export.md describes what each writes.

namespace fstore {

namespace option {
constexpr Flag export_path{"output", "FILE", "Write this file; - is standard output", "-"};
constexpr Flag export_features{
    "features", "SET", "For a matrix: this feature set's counts, not a model's weighted vectors"};
constexpr Flag export_category{"category", "NAME",
                               "For LIBSVM: label this category +1 and all else -1"};
}  // namespace option

// Each writes the file and finishes it.
void export_libsvm(Job& job, const std::shared_ptr<Dataset>& documents, OutputFile& file);
void export_matrix_market(Job& job, const std::shared_ptr<Dataset>& documents, OutputFile& file);
void export_model(Job& job, OutputFile& file);

/// A row's labels as a JSON array.
std::string labels_json(const Labels& labels, std::size_t row);

Verb export_verb();

}  // namespace fstore
