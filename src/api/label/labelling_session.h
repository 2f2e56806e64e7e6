#pragma once

#include <deque>

#include "api/audit/batch.h"
#include "api/label/label.h"
#include "api/label/listed_categories.h"

namespace fstore {

struct LabellingOptions {
  std::optional<std::string> model;  // `default` if unset
  double random_share = AuditOptions().random_share;
  std::optional<std::size_t> refit_every;  // by default it grows with the training split
  std::uint32_t seed = 0;

  OptionList options();
};

/// A document to label.
struct Question {
  Pick pick;
  std::string key, title, text;
  bool multi_label = false;

  /// Up to nine categories, the likeliest first. If the store has no others, they are alphabetical,
  /// so that each keeps its place. A random pick's are alphabetical too, but with over nine
  /// categories the model still decides which are shown.
  std::vector<std::string> choices;
  std::vector<std::string> suggested;  // what the model would assign; none for a random pick
};

/// Offers one document at a time, as `audit --kind next` would, and refits as the labels come in.
/// Each answer is committed at once, and the store is not locked between calls.
class LabellingSession {
 public:
  static constexpr std::size_t most_choices = 9;

  LabellingSession(Store& store, const LabellingOptions& options);

  /// The document to label now, which stays the same until it is answered or skipped. Nothing if
  /// none is left.
  std::optional<Question> question();

  /// Labels the document of the last question, without following renames. Returns false, and
  /// changes nothing, if another program has labelled or removed it meanwhile. An empty list means
  /// none of the categories.
  bool answer(const std::vector<std::string>& labels);
  void skip();

  /// Takes back this session's last answer, and asks its question again. Returns false if there is
  /// none, or if another program has changed labels since.
  bool undo();

  /// The category that a typed name means, in any letter case or from before a rename.
  std::optional<std::string> category_named(const std::string& name) const;
  std::vector<std::string> categories_like(const std::string& name) const;

  std::size_t answered() const { return answers_.size(); }
  std::size_t fits() const { return fits_; }
  LabelCounts counts() const;

 private:
  struct Answer {
    Pick pick;
    std::int64_t step;
  };

  void write(const std::function<void()>& change);
  CategoryNames categories() const;
  void refit();
  bool is_open(std::int64_t id) const;
  void offer_choices(Question& question) const;

  Store& store_;
  std::optional<std::size_t> refit_every_;
  AuditOptions audit_;
  Auditor auditor_;
  Pool pool_;
  CategoryNames known_before_;
  std::deque<Pick> queue_;
  std::set<std::int64_t> passed_;
  std::vector<Answer> answers_;
  std::size_t until_refit_ = 0;  // answers
  std::size_t fits_ = 0;
  std::int64_t skipped_ = 0;
};

}  // namespace fstore
