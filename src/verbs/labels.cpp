#include "api/curve.h"
#include "api/label/labelling_session.h"
#include "store/curves.h"
#include "store/models.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

struct LabelVerbOptions {
  std::vector<Rename> renames;
  bool undo = false;
  LabelFileOptions file;
  LabellingOptions terminal;

  OptionList options() {
    const auto parse = [this](const std::string& all) {
      for (const std::string_view given : split(all, "\n")) {
        const std::size_t at = given.find('=');
        if (at == npos) fail("expected OLD=NEW, found '{}'", given);
        renames.push_back({std::string(given.substr(0, at)), std::string(given.substr(at + 1))});
      }
    };
    return OptionList{{"rename", "OLD=NEW...",
                       "Rename a category, or merge it into another; later files follow it", parse},
                      flag_option("undo", "Take back the last change of labels", undo)} +
           file.options() + terminal.options();
  }
};

void send_label_counts(const LabelCounts& counts, RowSink& rows) {
  rows.begin({"labelled", "changed", "unchanged", "skipped", "train", "test", "new_categories"});
  rows.add({counts.labelled, counts.changed, counts.unchanged, counts.skipped, counts.train,
            counts.test, counts.new_categories});
}

void run_rename(Invocation& call, const std::vector<Rename>& renames) {
  const std::vector<Renamed> done = rename_categories(call.store, renames);
  if (!done.empty() && !models_with_weights(call.store.db()).empty())
    note("stored models predict the old names until you run fstore retrain");
  call.rows.begin({"old_name", "new_name", "documents", "merged"});
  for (const Renamed& one : done)
    call.rows.add({one.old_name, one.new_name, one.documents, std::int64_t{one.merged}});
}

void run_undo(Invocation& call) {
  const Undone undone = undo_labels(call.store);
  call.rows.begin({"step", "origin", "source", "documents"});
  call.rows.add({undone.id, undone.origin, or_null(undone.source), undone.documents});
}

void run_label(Invocation& call, const LabelVerbOptions& options) {
  const int jobs = int{!call.arguments.empty()} + int{!options.renames.empty()} + int{options.undo};
  if (jobs > 1) fail("pass only one of a file, --rename and --undo");
  if (jobs == 0) {
    if (call.ask_for_labels == nullptr || options.file.dry_run)
      fail(
          "pass labels by id, --rename or --undo; only the command on a terminal can ask for "
          "labels");
    LabellingSession session(call.store, options.terminal);
    call.ask_for_labels(session);
    return send_label_counts(session.counts(), call.rows);
  }
  if (options.undo) run_undo(call);
  if (!options.renames.empty()) run_rename(call, options.renames);
  if (!call.arguments.empty())
    send_label_counts(label_from_files(call.store, call.arguments, options.file), call.rows);
  if (!options.file.dry_run) return;
  call.store.roll_back();
  note("this was a dry run, so nothing was changed");
}

void run_curve(Invocation& call, const CurveOptions& options) {
  curve(call.store, options);
  call.figure = {.x = "documents", .y = "micro_f1+macro_f1", .log_x = true};
  curve_rows(call.store.db()).send_to(call.rows);
}

}  // namespace

std::vector<Verb> label_verbs() {
  return {
      make_verb(
          run_label,
          {"label",
           "Label stored documents from a file or on a terminal, rename categories, or undo",
           "fstore label news.db batch.csv",
           {{"PATH",
             "Files of id and label, or - for standard input; with none, it asks on the terminal",
             false, true}},
           Access::write}),
      make_verb(run_curve,
                {"curve", "Draw a learning curve, and say whether more labels are worth getting",
                 "fstore curve news.db"})};
}

}  // namespace fstore
