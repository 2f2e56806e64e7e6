// A new store that holds one model, and nothing else of the data that it learnt from.

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include "export/export.h"
#include "jobs/evaluation.h"
#include "jobs/ranking.h"
#include "jobs/verb.h"
#include "learn/learners.h"
#include "store/format.h"
#include "store/models.h"
#include "store/runs.h"

namespace fstore {

namespace {

Model without_training_ids(const Model& model) {
  Parts parts = model.parts();
  parts.put("documents", std::vector<std::int64_t>());
  return Model(std::move(parts));
}

/// Without the digest, which would confirm a guess at the training data.
void copy_run(Database from, const std::string& name, Database to) {
  Query run = from.query(
      "SELECT options, seed, versions, seconds, finished_at, command FROM runs "
      "WHERE kind = ? AND name = ?",
      model_kind.noun, name);
  if (!run.next()) return;
  to.run(
      "INSERT INTO runs (kind, name, options, seed, versions, seconds, finished_at, command, "
      "data_digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?, '')",
      model_kind.noun, name, run.text(0), run.integer(1), run.text(2), run.real(3), run.text(4),
      run.text(5));
}

}  // namespace

void export_model(Job& job, OutputFile& file) {
  const std::string name = job.options.text(option::model);
  const std::shared_ptr<Model> model = job.session().model(name);
  require_text_alone(*model);
  if (model->options().text(option::learner) == "knn") {
    fail(
        "the model '{}' is kNN, which consists of its training documents' terms and labels; export "
        "another learner's",
        name);
  }
  note_if_stale(job, model_kind, name);
  if (run_options(job.db(), model_kind, name).text(option::min_documents) == "1")
    job.note(
        "the model keeps terms that only one document has; "
        "train it with --min-documents 2 to leave them out");

  const SQLite::Database memory(":memory:", SQLite::OPEN_READWRITE);
  const Database fresh(memory.getHandle());
  fresh.run("PRAGMA page_size = 2048");  // most of its tables are empty, and each takes a page
  create_store(fresh);
  save_model(fresh, name, without_training_ids(*model), true);
  fresh.run("UPDATE models SET documents = ?", model->training_ids().size());
  copy_run(job.db(), name, fresh);

  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(fresh.handle(), "main", &size, 0), sqlite3_free);
  if (!bytes) throw std::bad_alloc();
  file.write({reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)});
  file.finish();
  job.note(fmt::format("wrote the model '{}' to {}", name, job.options.text(option::export_path)));
}

}  // namespace fstore
