#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/progress.h"
#include "jobs/column_names.h"
#include "jobs/document_choice.h"
#include "jobs/evaluation.h"
#include "jobs/labeller.h"
#include "jobs/read_flags.h"
#include "jobs/recipe.h"
#include "jobs/verb.h"
#include "read/read.h"
#include "store/runs.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr Flag where{"where", "SQL", "Label the stored documents that meet this condition"};
constexpr Flag save{"save", "", "Keep the stored documents' predictions in the view predictions"};

/// The user's columns, then ours under names that none of theirs has.
std::vector<std::string> with_label_columns(std::vector<std::string> columns) {
  for (std::string name : {"labels", "scores", "probabilities"}) {
    while (std::ranges::count(columns, name,
                              [](const std::string& column) { return fold_case(column); }) != 0) {
      name.insert(0, "predicted_");
    }
    columns.push_back(name);
  }
  return columns;
}

void send(Row own, Row& labelled, RowSink& rows) {
  own.insert(own.end(), std::make_move_iterator(labelled.begin()),
             std::make_move_iterator(labelled.end()));
  rows.add(std::move(own));
}

/// Calls `take(ids, scores)` for so many documents at a time.
template <class Take>
void score_in_batches(Session& session, const Model& model, std::span<const std::int64_t> ids,
                      std::size_t batch, Take take) {
  for (std::size_t first = 0; first < ids.size(); first += batch) {
    const auto some = ids.subspan(first, std::min(batch, ids.size() - first));
    const std::shared_ptr<Dataset> documents = session.documents(some);
    take(documents->ids, model.score(*documents));
  }
}

void predict_stored(Job& job, const Model& model, const Labeller& labeller) {
  require_chosen_split(job.db(), job.options);
  const std::vector<std::int64_t> chosen =
      job.session().documents_where(document_condition(job.options))->ids;
  if (chosen.empty()) job.note("no stored document matches; fstore info lists the splits");
  const std::size_t batch = labeller.needs_whole_batch() ? chosen.size() : 8192;
  if (job.options.flag(save)) {
    // In a pass of its own, so that output which is cut short loses nothing.
    const std::int64_t id = id_of(job.db(), model_kind, job.options.text(option::model));
    score_in_batches(job.session(), model, chosen, batch,
                     [&](const auto& ids, const Scores& scores) {
                       save_predictions(job.db(), id, model, ids, scores, labeller.assign(scores));
                     });
    job.store.commit();
  }

  Query own =
      job.db().query(fmt::format("SELECT ifnull(key, CAST(id AS TEXT)) AS id, id AS document_id{} "
                                 "FROM documents WHERE documents.id = ?",
                                 job.rows.is_sheet() ? ", title, text, meta" : ""));
  const std::vector<std::string> columns = with_label_columns(own.column_names());
  bool begun = false;  // only after a batch, so that a model that cannot score prints nothing
  score_in_batches(job.session(), model, chosen, batch, [&](const auto& ids, const Scores& scores) {
    if (!std::exchange(begun, true)) job.rows.begin(columns);
    std::vector<Row> labelled = labeller.label(scores);
    for (std::size_t i = 0; i < labelled.size(); ++i) {
      own.with(ids[i]).next();
      send(own.row(), labelled[i], job.rows);
    }
  });
  if (!begun) job.rows.begin(columns);
  labeller.note_unknown(job);
}

/// Saved labels are the model's own, so that they agree with its figures.
void require_own_labels(const Job& job) {
  for (const Flag& option :
       {option::top, option::min_probability, option::precision, option::proportional}) {
    if (option.value.empty() ? job.options.flag(option) : job.options.has(option))
      fail("--save keeps the model's own labels; leave out --{}, or --save", option.name);
  }
  const Options recipe = run_options(job.db(), model_kind, job.options.text(option::model));
  if (recipe.text(option::assign) == "proportional")
    fail(
        "--save would mix other labels with those of --assign proportional; "
        "use fstore eval --split");
}

/// Scores one batch on other threads while the next is read.
class RecordPredictor {
 public:
  RecordPredictor(Job& job, const Model& model, const Labeller& labeller)
      : job_(job), model_(model), labeller_(labeller), scorer_(model) {}

  void take(Record&& record) {
    bytes_ += record.text.size();
    filling_.push_back(std::move(record));
    if (labeller_.needs_whole_batch() || (bytes_ < 1 << 20 && filling_.size() < 2048)) return;
    model_.parts().fetch_all();  // here, because only this thread may read the store
    background_.wait();
    const std::vector<Record> scored = std::exchange(scoring_, std::exchange(filling_, {}));
    std::vector<Row> labelled = std::move(labelled_);
    bytes_ = 0;
    background_.start([this] { labelled_ = label(scoring_); });
    send_all(scored, labelled);
  }

  void finish() {
    background_.wait();
    send_all(scoring_, labelled_);
    {
      const auto reading = job_.session().reading_models();
      labelled_ = label(filling_);
    }
    send_all(filling_, labelled_);
    if (count_ == 0) job_.rows.begin(with_label_columns({"id"}));
  }

 private:
  std::vector<Row> label(const std::vector<Record>& records) {
    std::vector<Text> texts;
    texts.reserve(records.size());
    for (const Record& record : records) texts.push_back({record.title, record.text});
    return labeller_.label(scorer_.score(texts));
  }

  void send_all(const std::vector<Record>& records, std::vector<Row>& labelled) {
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Record& record = records[i];
      const bool as_sheet = job_.rows.is_sheet() && record.columns;
      const std::vector<std::string>& columns = as_sheet ? *record.columns : id_column_;
      if (count_++ == 0) job_.rows.begin(with_label_columns(columns_ = columns));
      if (columns != columns_) {
        fail(
            "{}: its columns are not those of the rows before; "
            "predict each file by itself, or use --jsonl",
            *record.source);
      }
      send(as_sheet ? Row(record.cells.begin(), record.cells.end())
                    : Row{record.key.empty() ? Value(count_) : record.key},
           labelled[i], job_.rows);
    }
    progress_.advance(records.size());
  }

  Job& job_;
  const Model& model_;
  const Labeller& labeller_;
  TextScorer scorer_;
  const std::vector<std::string> id_column_{"id"};
  std::vector<std::string> columns_;
  std::vector<Record> filling_;
  std::vector<Record> scoring_;
  std::vector<Row> labelled_;
  std::size_t bytes_ = 0;
  std::int64_t count_ = 0;
  Progress progress_{"labelling documents"};
  Background background_;  // last, so that it stops before what it uses is gone
};

void refuse_text_as_path(const std::string& path) {
  std::error_code unreadable;  // opening it will say why
  const bool like_text = path.find(' ') != path.npos || path.find_first_of("./") == path.npos;
  if (path == "-" || !like_text || std::filesystem::exists(path, unreadable) || unreadable) return;
  fail("{}: no such file; to label a text, pipe it in: echo \"TEXT\" | fstore predict STORE", path);
}

void predict(Job& job) {
  const bool stored = chooses_documents(job.options);
  if (stored && !job.arguments.empty())
    fail("pass either files, or --split or --where for stored documents");
  if (job.options.flag(save) && !stored)
    fail("--save is for stored documents; add --split or --where");
  if (job.options.flag(save)) {
    require_own_labels(job);
    job.store.start_writing();
  }
  const std::string name = job.options.text(option::model);
  const std::shared_ptr<Model> model = job.session().model(name);
  note_if_stale(job, model_kind, name);
  const Labeller labeller(job, *model);
  if (stored) return predict_stored(job, *model, labeller);

  for (const std::string& path : job.arguments) refuse_text_as_path(path);
  // The model keeps what it reads, and fresh memory for SQLite's cache costs more than it saves.
  job.db().run("PRAGMA cache_size = 16");
  ColumnNames columns = load_column_names(job.db());
  RecordPredictor predictor(job, *model, labeller);
  job.store.commit();  // input may be slow to come, and a writer should not have to wait for it
  read_records(
      job.arguments.empty() ? std::vector<std::string>{"-"} : job.arguments,
      read_options_of(job.options), Purpose::predict,
      [&](Record&& record) { predictor.take(std::move(record)); }, job.note, &columns);
  predictor.finish();
  labeller.note_unknown(job);
}

}  // namespace

Verb predict_verb() {
  return {"predict",
          "Label texts from files or standard input, or stored documents",
          "echo \"Wheat exports rose\" | fstore predict news.db",
          {{"PATH", "Files as for ingest; by default one text per line on standard input", false,
            true}},
          FlagList{option::model, option::top, option::min_probability, option::precision,
                   option::proportional, where, save} +
              read_options(),
          predict};
}

}  // namespace fstore
