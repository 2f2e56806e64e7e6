#include "api/predict.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "api/train.h"
#include "store/column_names.h"
#include "store/models.h"
#include "store/predictions.h"
#include "store/runs.h"
#include "store/slices.h"

namespace fstore {

namespace {

/// Saved labels must follow the model's own decision rule, so that they agree with its metrics.
void require_own_labels(Connection& db, const PredictOptions& options) {
  if (const StringMap others = format_options(options.labels); !others.empty())
    fail("--save keeps the model's own labels; leave out --{}, or --save", others.begin()->first);
  if (options_of<ModelRun>(db, model_kind, model_named(db, options.model)).recipe.assign ==
      Assign::proportional)
    fail(
        "--save cannot be used with a model of --assign proportional; use fstore eval "
        "--split");
}

/// Scores one batch on other threads while the next is read. For a small input that arrives at
/// once, only the needed parts of the model are loaded, inside the store's transaction.
class RecordPredictor {
 public:
  RecordPredictor(Store& store, const Model& model, const LabelOptions& options,
                  const TakePrediction<Record>& take)
      : store_(store),
        model_(model),
        one_batch_(options.proportional),
        labeller_(model, options),
        scorer_(model),
        take_(take) {}

  void add(Record&& record) {
    bytes_ += record.text.size();
    filling_.push_back(std::move(record));
    if (bytes_ < 1 << 20 && filling_.size() < 2048) return;
    release_store();
    if (one_batch_) return;
    background_.wait();
    const std::vector<Record> scored = std::exchange(scoring_, std::exchange(filling_, {}));
    const std::vector<Prediction> labelled = std::move(labelled_);
    bytes_ = 0;
    background_.start([this] { labelled_ = label(scoring_); });
    hand_over(scored, labelled);
  }

  /// Loads the rest of the model, so that the store's lock can be released.
  void release_store() {
    if (std::exchange(released_, true)) return;
    model_.parts().fetch_all();
    store_.commit();
  }

  void pause() {
    release_store();
    if (!one_batch_) drain();
  }

  void finish() {
    drain();
    labeller_.note_unknown();
  }

 private:
  void drain() {
    background_.wait();
    hand_over(std::exchange(scoring_, {}), labelled_);
    {
      const auto reading = released_ ? nullptr : store_.session().reading_models();
      labelled_ = label(filling_);
    }
    store_.commit();  // release the lock, since writing the output may block
    hand_over(std::exchange(filling_, {}), labelled_);
    bytes_ = 0;
  }

  std::vector<Prediction> label(const std::vector<Record>& records) {
    std::vector<Text> texts;
    texts.reserve(records.size());
    for (const Record& record : records) texts.push_back({record.title, record.text});
    return labeller_.label(scorer_.score(texts));
  }

  void hand_over(const std::vector<Record>& records, const std::vector<Prediction>& labelled) {
    for (std::size_t i = 0; i < records.size(); ++i) take_(records[i], labelled[i], model_);
    progress_.advance(records.size());
  }

  Store& store_;
  const Model& model_;
  bool one_batch_;
  bool released_ = false;
  Labeller labeller_;
  TextScorer scorer_;
  const TakePrediction<Record>& take_;
  std::vector<Record> filling_;
  std::vector<Record> scoring_;
  std::vector<Prediction> labelled_;
  std::size_t bytes_ = 0;
  Progress progress_{"labelling documents"};
  Background background_;  // declared last, so that it stops before other members are destroyed
};

}  // namespace

OptionList PredictOptions::options() {
  return OptionList{model_name_option(model)} + labels.options() +
         OptionList{
             text_option("where", "SQL", "Label the stored documents that meet this condition",
                         where),
             flag_option("save", "Keep the stored documents' predictions in the view predictions",
                         save)} +
         read.options();
}

DocumentChoice PredictOptions::stored_documents() const {
  return {read.split.empty() ? std::nullopt : std::optional(read.split), where};
}

void predict_files(Store& store, const std::vector<std::string>& paths,
                   const PredictOptions& options, const TakePrediction<Record>& take,
                   const std::function<void()>& idle) {
  if (options.save) fail("--save is for stored documents; add --split or --where");
  const std::shared_ptr<Model> model = open_model(store, options.model);
  // The model caches what it reads, so a large SQLite cache would cost more than it saves.
  const std::int64_t cache_size = store.db().integer("PRAGMA cache_size").value_or(0);
  store.db().run("PRAGMA cache_size = 16");
  ColumnNames columns = load_column_names(store.db());
  RecordPredictor predictor(store, *model, options.labels, take);
  // Opening a named pipe waits for its writer.
  const auto is_pipe = [](const std::string& path) {
    std::error_code unreadable;
    return std::filesystem::is_fifo(path, unreadable);
  };
  if (std::ranges::any_of(paths, is_pipe)) predictor.release_store();
  const auto on_idle = [&] {
    predictor.pause();
    if (idle) idle();
  };
  read_records(
      paths, options.read, Purpose::predict,
      [&](Record&& record) { predictor.add(std::move(record)); }, send_note, &columns, on_idle);
  predictor.finish();
  store.db().tryExec(fmt::format("PRAGMA cache_size = {}", cache_size));
}

std::shared_ptr<Dataset> documents_for_model(Store& store, const std::string& model,
                                             const DocumentChoice& choice) {
  Connection& db = store.db();
  // A target has splits of its own, and its `unlabelled` documents are those that lack a value.
  const Slice own = slice_of(db, model_kind, model_named(db, model));
  const InSlice scope(store, {.target = choice.split ? own.target : std::nullopt});
  if (choice.split && !own.target) require_split(db, *choice.split);
  return documents_by_choice(store.session(), choice);
}

void predict_stored(Store& store, const PredictOptions& options,
                    const TakePrediction<StoredDocument>& take) {
  if (options.save) {
    require_own_labels(store.db(), options);
    store.start_writing();
  }
  Connection& db = store.db();
  const std::shared_ptr<Model> model = open_model(store, options.model);
  const Labeller labeller(*model, options.labels);
  const DocumentChoice choice = options.stored_documents();
  const std::vector<std::int64_t> chosen = documents_for_model(store, options.model, choice)->ids;
  if (chosen.empty()) note("no stored document matches; fstore info lists the splits");

  const auto each_batch = [&](const auto& visit) {
    const std::size_t batch = options.labels.proportional ? chosen.size() : 8192;
    for (std::size_t first = 0; first < chosen.size(); first += batch) {
      const auto ids = std::span(chosen).subspan(first, std::min(batch, chosen.size() - first));
      visit(ids, model->score(*store.session().documents(ids)));
    }
  };
  if (options.save) {
    // Save in a separate pass, so that nothing is lost if the output is closed early.
    const std::int64_t id = id_of(db, model_kind, model_named(db, options.model));
    each_batch([&](auto ids, const Scores& scores) {
      save_predictions(db, id, *model, ids, scores, model->assign_all(scores));
    });
    store.commit();
  }
  DocumentReader documents(db);
  each_batch([&](auto ids, const Scores& scores) {
    const std::vector<Prediction> labelled = labeller.label(scores);
    for (std::size_t i = 0; i < ids.size(); ++i) take(documents[ids[i]], labelled[i], *model);
  });
  labeller.note_unknown();
}

}  // namespace fstore
