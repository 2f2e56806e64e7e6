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
  ReadOptions read;  // `read.split` selects stored documents

  OptionList options();
  DocumentChoice stored_documents() const;
};

/// A callback that receives each document with its prediction, in order, on the calling thread.
template <class Document>
using TakePrediction = std::function<void(const Document&, const Prediction&, const Model&)>;

/// Predicts for the documents of files as they are read. "-" is standard input. Before each wait
/// for input, all documents so far are passed to `take` and `idle` is called. No lock is held
/// during a wait, and later changes to the store do not affect the model.
void predict_files(Store& store, const std::vector<std::string>& paths,
                   const PredictOptions& options, const TakePrediction<Record>& take,
                   const std::function<void()>& idle = {});

/// The stored documents that a choice names. Its split is one of those of the model's target.
std::shared_ptr<Dataset> documents_for_model(Store& store, const std::string& model,
                                             const DocumentChoice& choice);

void predict_stored(Store& store, const PredictOptions& options,
                    const TakePrediction<StoredDocument>& take);

}  // namespace fstore
