#include "api/drift.h"

#include "api/catalog.h"
#include "api/label/renamed_model.h"
#include "api/predict.h"
#include "api/refit_options.h"
#include "api/train.h"
#include "read/read.h"
#include "store/column_names.h"
#include "store/documents.h"
#include "store/models.h"
#include "store/picks.h"
#include "store/removals.h"
#include "store/runs.h"
#include "store/slices.h"

namespace fstore {

namespace {

DocumentsWithTexts with_stored_texts(DocumentReader& reader, std::shared_ptr<Dataset> documents) {
  const Dataset& own = *documents;
  return {std::move(documents), [&reader, &own](std::uint32_t row) {
            const StoredDocument document = reader[own.ids[row]];
            return Text{document.title, document.text};
          }};
}

/// Texts that were labelled because a model doubted them are no sample of what it usually meets.
/// Where there are any, the test split stands in for them, since the random picks went there.
Baseline baseline_of(Store& store, const std::string& name, const Model& model,
                     const std::vector<std::int64_t>& in_batch) {
  Baseline baseline{
      documents_with_truth(model, store.session().documents(model.training_ids().all()))};
  baseline.renamed = renamed_categories(store.db(), name);
  std::vector<std::int64_t> ids = baseline.documents->ids;
  std::ranges::set_intersection(ids, picks_for_doubt(store.db()),
                                std::back_inserter(baseline.atypical));
  if (baseline.atypical.empty()) return baseline;
  const auto test =
      documents_for_model(store, name, {"test", slice_of(store.db(), model_kind, name).where});
  for (std::size_t row = 0; row < test->rows(); ++row) {
    const std::int64_t id = test->ids[row];
    if (!test->labels.of_row[row].empty() && !std::ranges::binary_search(ids, id) &&
        !std::ranges::binary_search(in_batch, id))
      baseline.unlearnt.push_back(id);
  }
  ids.insert(ids.end(), baseline.unlearnt.begin(), baseline.unlearnt.end());
  baseline.documents = store.session().documents(ids);
  return baseline;
}

/// Leaves out the texts that were removed from the store, which must not come back as examples.
std::vector<Record> read_drift_batch(Connection& db, const std::vector<std::string>& paths,
                                     const ReadOptions& options) {
  ColumnNames columns = load_column_names(db);
  Removals removals(db);
  std::vector<Record> records;
  std::size_t count = 0;
  const auto take = [&](Record&& record) {
    ++count;
    const std::uint64_t hash = hash_normalised({record.title, record.text});
    if (removals.holds({record.key, static_cast<std::int64_t>(hash), hash}, false)) return;
    records.push_back({.key = record.key.empty() ? std::to_string(count) : std::move(record.key),
                       .title = std::move(record.title),
                       .text = std::move(record.text)});
  };
  read_records(paths, options, Purpose::predict, take, send_note, &columns);
  if (count != records.size())
    note("left out {} removed from the store",
         counted(count - records.size(), "text that was", "texts that were"));
  return records;
}

std::string example_of(Text text) {
  constexpr std::size_t most_characters = 200;
  const std::string whole(trim(collapse_spaces(fmt::format("{} {}", text.title, text.text))));
  std::size_t end = 0;
  for (std::size_t i = 0; i < most_characters && end < whole.size(); ++i)
    next_code_point(whole, end);
  return end < whole.size() ? whole.substr(0, end) + "…" : whole;
}

void note_weak_evidence(const Drift& drift) {
  constexpr std::size_t few = 100;
  if (drift.new_texts != 0 && drift.new_texts < few)
    note("the batch has only {}, so only a large change would show",
         counted(drift.new_texts, "distinct new text"));
  if (drift.reference_texts < few)
    note("the batch is tested against only {}, so only a large change would show",
         counted(drift.reference_texts, "training text"));
}

}  // namespace

OptionList DriftOptions::options() {
  return OptionList{
             model_name_option(model),
             text_option("where", "SQL", "Check the stored documents that meet this condition",
                         where),
             number_option("tolerance", "X",
                           "The share of the texts that may change without counting as drift",
                           tolerance, 0, 1),
             number_option("examples", "N", "How many texts of each group to show and keep",
                           examples, 0, 100)} +
         read.options();
}

DriftCheck check_drift(Store& store, const std::vector<std::string>& paths,
                       const DriftOptions& options) {
  DocumentChoice choice{.where = options.where};
  if (!options.read.split.empty()) choice.split = options.read.split;
  if (paths.empty() != choice.any())
    fail("pass either files, or --split or --where for stored documents");
  DriftCheck check;
  {
    Connection& db = store.db();
    const std::shared_ptr<Model> model = open_model(store, options.model);
    check.model = model_named(db, options.model);
    DocumentReader reader(db);
    std::vector<Record> records;
    std::vector<Text> texts;
    DocumentsWithTexts batch;
    if (choice.any()) {
      batch = with_stored_texts(reader, documents_for_model(store, check.model, choice));
      check.source = collapse_spaces(trim(fmt::format(
          "{} {}", choice.split ? "split " + *choice.split : "", choice.where.value_or(""))));
    } else {
      require_text_alone(*model);
      records = read_drift_batch(db, paths, options.read);
      for (const Record& record : records) texts.push_back({record.title, record.text});
      batch = {dataset_of(texts, Labels::of(std::vector<std::vector<std::string>>(texts.size()))),
               [&](std::uint32_t row) { return texts[row]; }};
      check.source = replace_all(some_of(paths), "\n", " ");
    }

    const InSlice scope(store, {.target = slice_of(db, model_kind, check.model).target},
                        model->categories());
    const Baseline baseline =
        baseline_of(store, check.model, *model,
                    choice.any() ? batch.documents->ids : std::vector<std::int64_t>());
    Catalog catalog = fold_catalog(store);
    // The folds must learn from what the model learnt from, and not from newer texts of the batch.
    catalog.unlabelled = [&] { return store.session().documents(model->unlabelled_ids()); };
    static_cast<Drift&>(check) =
        measure_drift(*model, options_to_refit(db, check.model).recipe, catalog, baseline,
                      with_stored_texts(reader, baseline.documents).text, batch, options.tolerance);
    for (const DriftGroup& group : check.groups) {
      std::vector<GroupMember>& members = check.members.emplace_back();
      for (const std::uint32_t row : group.rows) {
        GroupMember& member = members.emplace_back();
        if (choice.any()) member.document_id = batch.documents->ids[row];
        member.key = choice.any() ? std::string(reader[*member.document_id].key) : records[row].key;
        member.copy_hash = batch.documents->own_hashes[row].normalised;
        if (members.size() <= options.examples) member.example = example_of(batch.text(row));
      }
    }
  }
  note_weak_evidence(check);
  if (store.try_writing()) {
    save_drift_check(store.db(), check);
    store.commit();
  } else {
    note("the store cannot be written just now, so it will not keep this check");
  }
  return check;
}

}  // namespace fstore
