#include "api/audit/auditor.h"
#include "api/audit/batch.h"
#include "store/models.h"
#include "store/slices.h"

namespace fstore {

namespace {

constexpr std::size_t least_kept = 1000;

constexpr Choice<AuditKind> kind_names[] = {{"labels", AuditKind::labels},
                                            {"test-labels", AuditKind::test_labels},
                                            {"copies", AuditKind::copies},
                                            {"giveaways", AuditKind::giveaways},
                                            {"next", AuditKind::next}};

struct Method {
  AuditKind kind;
  Audit (*run)(Auditor&);
  std::string_view columns;  // the columns of the view `audit` that this kind fills
};

constexpr Method methods[] = {
    {AuditKind::labels, audit_training_labels, "label, suggested, phrases"},
    {AuditKind::test_labels, audit_test_labels, "label, suggested, phrases"},
    {AuditKind::copies, audit_copies, "split, label, other_id"},
    {AuditKind::giveaways, audit_giveaways, "label, phrases"},
    {AuditKind::next, audit_unlabelled, "suggested, label"},
};

}  // namespace

OptionList AuditOptions::options() {
  return slice.options() +
         OptionList{
             choice_option("kind", "What to look for; by default, each in turn", kind, kind_names),
             limit_option("How many rows of each kind to list, or all", limit, 0),
             number_option("folds", "K", "labels: the folds of the cross-validation", folds, 2,
                           100),
             number_option("similarity", "X",
                           "copies: the least share of word pairs that two texts have in common",
                           similarity, 0.3, 1),
             text_option("model", "NAME",
                         "copies, next: the model to use; if there is no 'default', one is fitted",
                         model),
             random_share_option(random_share),
             seed_option(seed)};
}

Table audit(Store& store, const AuditOptions& options) {
  if (options.model) store.session().model(*options.model);  // throws now if the name is wrong
  const Slice slice = options.slice.or_else(
      options.model ? slice_of(store.db(), model_kind, model_named(store.db(), *options.model))
                    : Slice());
  if (slice.target && options.kind == AuditKind::next)
    fail("--kind next asks for the store's own labels, so it cannot go with a target");
  const InSlice scope(store, slice);
  scope.note_missing_values();
  Auditor auditor{store, options, std::max<std::size_t>(options.limit, least_kept)};
  std::string_view columns = "label, suggested, other_id, phrases";
  std::vector<std::string> names;
  std::vector<Audit> audits;
  for (const Method& method : methods) {
    if (options.kind && options.kind != method.kind) continue;
    if (slice.target && method.kind == AuditKind::next) continue;
    if (options.kind) columns = method.columns;
    names.push_back(choice_name(kind_names, method.kind));
    try {
      audits.push_back(method.run(auditor));
    } catch (const SqlError&) {
      throw;
    } catch (const Error& error) {
      if (options.kind) throw;
      audits.push_back({.summary = fmt::format("skipped: {}", error.what())});
    }
    note("{}: {}", names.back(), audits.back().summary);
  }

  if (!store.try_writing()) {
    note("the store cannot be written just now, so it will not keep these findings");
    store.work_on_copy();
  }
  const std::optional<std::int64_t> slice_id = scope.save();
  for (std::size_t i = 0; i < names.size(); ++i)
    save_audit(store.db(), names[i], audits[i], slice_id);
  delete_unused_slices(store.db());
  if (options.kind == AuditKind::next) record_batch(store.db(), audits[0], options.limit);
  store.commit();
  return audit_rows(store.db(), names, columns, options.limit, options.whole_texts);
}

}  // namespace fstore
