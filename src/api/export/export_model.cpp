// Exports one model as a new store, without its training documents.

#include <sqlite3.h>

#include "api/export/export.h"
#include "api/train.h"
#include "model/rare_terms.h"
#include "store/format.h"
#include "store/models.h"
#include "store/runs.h"

namespace fstore {

namespace {

/// The model without its documents' ids, and with its encoder's files if those are wanted.
Model for_export(const Model& model, bool with_encoder) {
  Parts parts = model.parts();
  for (const char* name : {"documents", "unlabelled"}) {
    if (parts.has(name)) parts.put(name, std::vector<std::int64_t>());
  }
  if (with_encoder) {
    if (!model.meaning()) fail("--with-encoder: the model uses no encoder");
    parts.put_all("meaning/embedder", model.meaning()->embedder().parts_with_files());
  }
  return Model(std::move(parts));
}

void refuse_rare_terms(Store& store, const std::string& name, const Model& model) {
  const Recipe recipe = options_of<ModelRun>(store.db(), model_kind, name).recipe;
  const Indices rare = features_of_single_texts(model, store.session().all_documents(),
                                                recipe.categories.spelt_as(model.categories()));
  if (rare.empty()) return;
  std::string_view otherwise;
  if (recipe.min_documents == 1) {
    otherwise = "train it with --min-documents 2, which may cost accuracy, or ";
  } else if (is_stale(store.db(), model_kind, name)) {
    otherwise = "run fstore retrain, or ";
  }
  fail(
      "the model '{}' has {} that fewer than two distinct texts of the store have, such as '{}'; "
      "{}pass --allow-rare-terms if such words may leave the store",
      name, counted(rare.size(), "term"), model.vocabulary().describe(rare[0]).term, otherwise);
}

}  // namespace

void export_model(Store& store, const ExportOptions& options, OutputFile& file) {
  const std::string name = model_named(store.db(), options.model.value_or("default"));
  const std::shared_ptr<Model> model = open_model(store, name);
  require_text_alone(*model);
  if (std::holds_alternative<KnnOptions>(model->learner())) {
    fail(
        "the model '{}' is kNN, which consists of its training documents' terms and labels; export "
        "another learner's",
        name);
  }
  Run run = run_of(store.db(), model_kind, name);
  const bool was_exported = run.data_digest.empty();
  if (!options.allow_rare_terms && !was_exported) refuse_rare_terms(store, name, *model);

  Connection fresh(":memory:", SQLite::OPEN_READWRITE);
  fresh.run("PRAGMA page_size = 1024");  // most of its tables are empty, and each takes a page
  create_store(fresh);
  const std::int64_t id = save_model(fresh, name, for_export(*model, options.with_encoder), true);
  save_document_count(fresh, id, model->training_ids().size());
  run.data_digest.clear();  // the digest could confirm a guess at the training data
  insert_run(fresh, run);

  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(fresh.getHandle(), "main", &size, 0), sqlite3_free);
  if (!bytes) throw std::bad_alloc();
  file.write({reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)});
  file.finish();
  note("wrote the model '{}' to {}", name, options.output);
  if (model->meaning() && !options.with_encoder && !was_exported) {
    note("it needs the encoder {} where it is used; --with-encoder puts that in the file",
         model->meaning()->embedder().name());
  }
}

}  // namespace fstore
