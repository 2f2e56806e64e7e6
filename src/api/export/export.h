#pragma once

#include "api/output_file.h"
#include "store/documents.h"
#include "store/store.h"

// docs/export.md describes what each format holds.

namespace fstore {

struct ExportOptions {
  enum class Format { libsvm, mtx, fasttext, jsonl, model };

  std::string output = "-";
  std::optional<Format> format;
  std::optional<std::string> model;  // `default` if unset
  std::optional<std::string> features;
  DocumentChoice documents;
  std::optional<std::string> category;
  bool allow_rare_terms = false;
  bool with_encoder = false;

  OptionList options();
};

void export_data(Store& store, const ExportOptions& options);

// The writers that `export_data` calls. Each calls `file.finish()`.
void export_libsvm(Store& store, const ExportOptions& options, Dataset& documents,
                   OutputFile& file);
void export_matrix_market(Store& store, const ExportOptions& options, Dataset& documents,
                          OutputFile& file);
void export_model(Store& store, const ExportOptions& options, OutputFile& file);

}  // namespace fstore
