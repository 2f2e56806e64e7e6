#pragma once

#include "api/ingest_summary.h"
#include "read/options.h"
#include "store/document_writer.h"
#include "store/store.h"

namespace fstore {

struct IngestOptions {
  ReadOptions read;
  bool update = false;
  bool dry_run = false;  // report what would be stored, then roll back
  bool restore_removed = false;
  std::string prefix;
  AnalysisOptions analysis;     // for the analysis `default` of a new store
  bool check_analysis = false;  // throw if the store's `default` differs from `analysis`

  OptionList options();
};

struct IngestResult : DocumentWriter::Outcome {
  std::size_t categories = 0;  // of the whole store
  IngestSummary summary;
};

/// Stores the documents of files, folders and archives, and analyses the new ones.
IngestResult ingest(Store& store, const std::vector<std::string>& paths,
                    const IngestOptions& options = {});

}  // namespace fstore
