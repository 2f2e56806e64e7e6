#include "verbs/verb.h"

namespace fstore {

std::vector<Verb> all_verbs() {
  std::vector<Verb> verbs;
  for (const auto family : {ingest_verbs, label_verbs, model_verbs, predict_verbs, drift_verbs,
                            embedding_verbs, term_verbs, store_verbs, experiment_verbs})
    std::ranges::move(family(), std::back_inserter(verbs));
  return verbs;
}

}  // namespace fstore
