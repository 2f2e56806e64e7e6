#pragma once

#include "model/labeller.h"
#include "read/read.h"
#include "store/documents.h"
#include "store/store.h"

namespace fstore {

struct PredictOptions {
  std::string model = "default";
  LabelOptions labels;
  std::optional<std::string> where;
  bool save = false;
  ReadOptions read;  // its `split` chooses stored documents

  OptionList options();
  DocumentChoice stored_documents() const;
};

/// Is handed each document with its prediction, in order, on the calling thread.
template <class Document>
using TakePrediction = std::function<void(const Document&, const Prediction&, const Model&)>;

/// Labels the documents of files as they are read. "-" is standard input. Before each wait for
/// input, `take` has had every document so far and `idle` is called. The model stays the same to
/// the end, whatever happens to the store, and no lock is held during a wait.
void predict_files(Store& store, const std::vector<std::string>& paths,
                   const PredictOptions& options, const TakePrediction<Record>& take,
                   const std::function<void()>& idle = {});

void predict_stored(Store& store, const PredictOptions& options,
                    const TakePrediction<StoredDocument>& take);

}  // namespace fstore
