#include "api/label/labelling_session.h"

#include <algorithm>

#include "api/embed.h"
#include "api/training_vectors.h"
#include "evaluate/ranking.h"
#include "store/documents.h"
#include "store/picks.h"
#include "store/refresh.h"
#include "store/renames.h"

namespace fstore {

namespace {

/// A refit scores only this many documents of the pool, so that its time does not grow with it.
constexpr std::size_t most_scored = 10'000;
constexpr std::size_t spare_picks = 1000;  // for the documents that are skipped

/// The search for near-copies is slow, and needs only a reader's lock.
Pool unlocked_pool(Auditor& auditor) {
  auditor.store.commit();
  const Query snapshot = Database(auditor.store.db()).snapshot();
  return Pool(auditor);
}

}  // namespace

OptionList LabellingOptions::options() {
  return {text_option("model", "NAME", "On a terminal: the model whose options are used to refit",
                      model),
          random_share_option(random_share),
          number_option(
              "refit-every", "N",
              "On a terminal: refit after this many labels; by default 5, or more in a large store",
              refit_every, 1, 1e6),
          seed_option(seed)};
}

LabellingSession::LabellingSession(Store& store, const LabellingOptions& options)
    : store_(store),
      refit_every_(options.refit_every),
      audit_{.random_share = options.random_share, .model = options.model, .seed = options.seed},
      auditor_{store, audit_, 0},
      pool_(unlocked_pool(auditor_)),
      known_before_(categories()) {
  if (options.model) store.session().model(*options.model);  // throws now if the name is wrong
  // Stored vectors save an encoder from reading the whole pool again at every refit.
  const Recipe recipe = recipe_for_labels(store.db(), options.model);
  if (recipe.encoder.empty() || !can_fit_model(auditor_)) return;
  write([&] {
    const auto embedder = prepare_vectors(store, recipe, {}, false);
    if (!embedder) return;
    std::vector<std::int64_t> ids = pool_.scored_ids();
    ids.resize(std::min(ids.size(), most_scored + spare_picks));
    std::ranges::sort(ids);
    embed_documents(store, embedder->encoder(), ids);
  });
}

CategoryNames LabellingSession::categories() const {
  return known_categories(store_.db(), recipe_for_labels(store_.db(), audit_.model));
}

void LabellingSession::refit() {
  auditor_.model.reset();
  const std::size_t training = store_.session().training()->rows();
  // A stored recipe may not suit the first few labels, and the next refit will try again.
  try {
    redirect_notes([](const std::string&) {},
                   [&] {
                     if (can_fit_model(auditor_)) model_for(auditor_);
                   });
  } catch (const SqlError&) {
    throw;
  } catch (const Error&) {
    constexpr std::size_t few = 20;
    if (training >= few) throw;
  }
  if (auditor_.model) {
    auditor_.model->parts().fetch_all();  // another program may replace a stored model
    ++fits_;
  }
  until_refit_ =
      refit_every_.value_or(auditor_.model ? std::clamp<std::size_t>(training / 50, 5, 100) : 1);
  const std::vector<Pick> batch =
      pool_.batch(auditor_.model.get(), until_refit_ + spare_picks, passed_, most_scored);
  queue_.assign(batch.begin(), batch.end());
}

bool LabellingSession::is_open(std::int64_t id) const {
  return store_.session().documents({&id, 1})->rows() == 1 &&
         !LabelEditor(store_.db()).stored(id).is_labelled();
}

void LabellingSession::offer_choices(Question& question) const {
  const CategoryNames names = categories();
  std::vector<std::string>& choices = question.choices;
  if (const Model* model = auditor_.model.get()) {
    const Scores scores =
        model->score(*store_.session().documents({&question.pick.document_id, 1}));
    question.multi_label = !model->decision().single_label();
    for (const std::uint32_t category : best_positions(scores[0], most_choices)) {
      if (const auto name = names.find(model->categories()[category])) choices.push_back(*name);
    }
    for (const std::uint32_t category : model->decision().assigned(scores[0])) {
      const std::string& name = model->categories()[category];
      if (!question.pick.at_random && std::ranges::count(choices, name) != 0)
        question.suggested.push_back(name);
    }
  }
  for (const auto& [folded, name] : names.by_folded()) {
    if (choices.size() < most_choices && std::ranges::count(choices, name) == 0)
      choices.push_back(name);
  }
  if (question.pick.at_random || names.size() <= most_choices)
    std::ranges::sort(choices, {}, [](const std::string& name) { return fold_case(name); });
}

std::optional<Question> LabellingSession::question() {
  // Writing catches up with other programs' edits. The fit then needs only a reader's lock.
  if (has_edits(store_.db())) write([] {});
  const Query snapshot = Database(store_.db()).snapshot();
  while (true) {
    if (passed_.size() == pool_.size()) return std::nullopt;
    if (until_refit_ == 0 || queue_.empty()) refit();
    if (queue_.empty()) return std::nullopt;
    if (is_open(queue_.front().document_id)) break;
    passed_.insert(queue_.front().document_id);
    queue_.pop_front();
  }
  DocumentReader documents(store_.db());
  const StoredDocument document = documents[queue_.front().document_id];
  Question question{queue_.front(), std::string(document.key), std::string(document.title),
                    std::string(document.text)};
  offer_choices(question);
  return question;
}

void LabellingSession::write(const std::function<void()>& change) {
  try {
    store_.start_writing();
    change();
    store_.commit();
  } catch (...) {
    store_.roll_back();
    throw;
  }
}

bool LabellingSession::answer(const std::vector<std::string>& labels) {
  if (queue_.empty()) return false;
  const Pick pick = queue_.front();
  Connection& db = store_.db();
  std::optional<std::int64_t> step;
  write([&] {
    if (!is_open(pick.document_id)) return;
    const CategoryNames names = categories();
    Labelling given{.no_category = labels.empty()};
    for (const std::string& label : labels) {
      const std::optional<std::string> known = names.find(label);
      given.categories.insert(known.value_or(label));
      if (!known && !refit_every_) until_refit_ = 1;  // so that the model can offer it
    }
    record_pick(db, pick.document_id, pick.at_random);
    LabelEditor(db).replace(pick.document_id, given);
    step = close_label_step(db, LabelOrigin::terminal);
    refresh(db);
  });
  queue_.pop_front();
  passed_.insert(pick.document_id);
  if (!step) return false;
  answers_.push_back({pick, *step});
  if (until_refit_ != 0) --until_refit_;
  return true;
}

void LabellingSession::skip() {
  if (queue_.empty()) return;
  passed_.insert(queue_.front().document_id);
  queue_.pop_front();
  ++skipped_;
}

bool LabellingSession::undo() {
  if (answers_.empty()) return false;
  bool is_ours = false;
  write([&] {
    const std::optional<LabelStep> last = last_label_step(store_.db());
    is_ours = last && last->id == answers_.back().step;
    if (is_ours) undo_labels(store_);
  });
  if (!is_ours) return false;
  queue_.push_front(answers_.back().pick);
  passed_.erase(answers_.back().pick.document_id);
  answers_.pop_back();
  ++until_refit_;
  return true;
}

std::optional<std::string> LabellingSession::category_named(const std::string& name) const {
  const CategoryNames names = categories();
  if (auto known = names.find(name)) return known;
  return names.find(Renames(store_.db()).present_name(name));
}

std::vector<std::string> LabellingSession::categories_like(const std::string& name) const {
  return categories().resembling(name);
}

LabelCounts LabellingSession::counts() const {
  LabelCounts counts{.skipped = skipped_};
  std::set<std::string> added;
  LabelEditor editor(store_.db());
  for (const Answer& answer : answers_) {
    const Labelling stored = editor.stored(answer.pick.document_id);
    if (stored.is_labelled()) counts.count_labelled(store_.db(), answer.pick.document_id);
    for (const std::string& label : stored.categories) {
      if (!known_before_.find(label)) added.insert(label);
    }
  }
  counts.new_categories.assign(added.begin(), added.end());
  return counts;
}

}  // namespace fstore
