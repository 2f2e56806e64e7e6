#pragma once

#include "api/ingest_summary.h"
#include "read/options.h"
#include "store/document_writer.h"
#include "store/store.h"

namespace fstore {

struct IngestOptions {
  ReadOptions read;
  bool update = false;
  bool dry_run = false;  // roll the store back, and only tell what would be stored
  bool restore_removed = false;
  std::string prefix;
  AnalysisOptions analysis;     // of a new store's analysis `default`
  bool check_analysis = false;  // refuse a store whose `default` is another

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
