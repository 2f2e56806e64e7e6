// The confusions, each with its texts, and the mistakes that the model was surest of.

#include <algorithm>

#include "api/evaluate.h"
#include "api/report/excerpt.h"
#include "api/report/sections.h"
#include "audit/discriminative.h"
#include "base/strings.h"
#include "store/documents.h"

namespace fstore::report {

namespace {

constexpr std::size_t most_confusions = 100;
constexpr std::size_t most_texts = 20;  // of one confusion
constexpr std::size_t most_surest = 30;

/// A document that did not get exactly its labels.
struct Mistake : LabelErrors {
  double probability = 0;  // of the first wrong label
};

/// By the document's row.
std::map<std::uint32_t, Mistake> mistakes_of(const Model& model, const Evaluation& evaluation) {
  std::map<std::uint32_t, Mistake> mistakes;
  std::vector<double> probabilities(evaluation.scores.columns());
  for (std::uint32_t row = 0; row < evaluation.documents; ++row) {
    Mistake mistake{label_errors(evaluation, row)};
    if (!mistake.wrong.empty()) {
      model.decision().probabilities(evaluation.scores, row, probabilities);
      mistake.probability = probabilities[mistake.wrong[0]];
    }
    if (!mistake.missed.empty() || !mistake.wrong.empty()) mistakes[row] = std::move(mistake);
  }
  return mistakes;
}

/// Gives mistakes as the data of the partial `mistake`.
class MistakeWriter {
 public:
  explicit MistakeWriter(const Subject& subject)
      : session_(subject.store.session()),
        model_(*subject.model),
        evaluation_(*subject.evaluation),
        mistakes_(mistakes_of(model_, evaluation_)),
        vectorizer_(model_.vocabulary()),
        documents_(subject.store.db()) {}

  Indices rows() const {
    Indices rows;
    rows.reserve(mistakes_.size());
    for (const auto& mistake : mistakes_) rows.push_back(mistake.first);
    return rows;
  }

  /// The `most` rows whose wrong label had the highest probability.
  Indices surest(Indices rows, std::size_t most) const {
    std::ranges::stable_sort(rows, std::greater(),
                             [&](std::uint32_t row) { return mistakes_.at(row).probability; });
    rows.resize(std::min(rows.size(), most));
    return rows;
  }

  /// Reads the extra features and the vectors of all the rows that will be written.
  void load(const Indices& rows) {
    std::vector<std::int64_t> ids;
    ids.reserve(rows.size());
    for (const std::uint32_t row : rows) ids.push_back(evaluation_.ids[row]);
    loaded_ = session_.documents(ids);
    extras_ = known_extras(model_.vocabulary(), *loaded_);
    of_vectors_ = model_.score_vectors(*loaded_);
  }

  /// The words that are marked speak for the two categories of `confusion` or, without one, for a
  /// wrong and a missed label.
  json write(const Indices& rows, const Confusion* confusion = nullptr) {
    json all = json::array();
    for (const std::uint32_t row : rows) {
      const Mistake& mistake = mistakes_.at(row);
      const std::vector<std::string> missed = names(mistake.missed);
      const std::vector<std::string> wrong = names(mistake.wrong);
      const auto first = [](const std::vector<std::string>& some) {
        return some.empty() ? std::nullopt : std::optional(some[0]);
      };
      json one = confusion != nullptr ? quote(row, confusion->category, confusion->predicted)
                                      : quote(row, first(missed), first(wrong));
      one["true"] = names(evaluation_.truth.of_row[row]);
      one["given"] = names(evaluation_.assigned[row]);
      one["add"] = missed;
      one["remove"] = wrong;
      one["probability"] = wrong.empty() ? json() : json(mistake.probability);
      all.push_back(std::move(one));
    }
    return all;
  }

 private:
  std::vector<std::string> names(std::span<const std::uint32_t> categories) const {
    std::vector<std::string> all;
    all.reserve(categories.size());
    for (const std::uint32_t c : categories) all.push_back(evaluation_.truth.categories[c]);
    return all;
  }

  json quote(std::uint32_t row, const std::optional<std::string>& truth,
             const std::optional<std::string>& predicted) {
    const std::int64_t id = evaluation_.ids[row];
    const StoredDocument document = documents_[id];
    const Text text{document.title, document.text};
    const std::uint32_t at = std::ranges::lower_bound(loaded_->ids, id) - loaded_->ids.begin();
    const Explanation explanation(model_, vectorizer_, text, extras_[at],
                                  of_vectors_.select({&at, 1}));
    std::map<Field, std::vector<Highlight>> highlights;
    const auto mark = [&](const std::optional<std::string>& name, std::string_view style) {
      const std::vector<std::string>& known = model_.categories();
      const auto category = std::ranges::find(known, name);
      if (category == known.end()) return;
      for (const Passage& passage :
           discriminative_passages(explanation, category - known.begin(), Pull::towards, 4))
        highlights[passage.field].push_back({passage.place, style});
    };
    mark(predicted, "predicted");
    mark(truth, "truth");
    json quoted{{"key", document.key}};
    for (const Field field : each_field(Fields::both)) {
      json& stretches = quoted[field == Field::title ? "title" : "body"] = json::array();
      for (const auto& [words, style] : excerpt(text[field], highlights[field]))
        stretches.push_back({{"words", words}, {"style", style.empty() ? json() : json(style)}});
    }
    return quoted;
  }

  Session& session_;
  const Model& model_;
  const Evaluation& evaluation_;
  std::map<std::uint32_t, Mistake> mistakes_;
  Vectorizer vectorizer_;
  DocumentReader documents_;
  std::shared_ptr<Dataset> loaded_;
  Ragged<Entry> extras_;
  Scores of_vectors_;
};

}  // namespace

json mistakes_section(const Subject& subject) {
  if (!subject.model) return {};
  MistakeWriter writer(subject);
  const Indices rows = writer.rows();
  if (rows.empty()) return {};
  const std::vector<Confusion> confusions = confusions_of(*subject.evaluation);
  const auto category = [&](const std::optional<std::string>& name) {
    return name ? subject.category(*name) : json();
  };
  const auto shown = std::span(confusions).first(std::min(confusions.size(), most_confusions));
  const auto texts_of = [&](const Confusion& confusion) {
    return writer.surest(confusion.rows, most_texts);
  };
  const Indices surest = writer.surest(rows, most_surest);
  Indices quoted = surest;
  for (const Confusion& confusion : shown)
    std::ranges::copy(texts_of(confusion), std::back_inserter(quoted));
  writer.load(quoted);
  json pairs = json::array();
  for (const Confusion& confusion : shown) {
    pairs.push_back({{"missed", category(confusion.category)},
                     {"wrong", category(confusion.predicted)},
                     {"count", confusion.documents},
                     {"bar", share_of(confusion.documents, confusions[0].documents)},
                     {"texts", writer.write(texts_of(confusion), &confusion)},
                     {"cut", cut_note(most_texts, confusion.rows.size(), "texts")}});
  }
  return {{"mistakes", rows.size()},
          {"scored", counted(subject.evaluation->documents, "text")},
          {"confusions", pairs},
          {"confusion_count", confusions.size()},
          {"confusions_cut", cut_note(most_confusions, confusions.size(), "confusions")},
          {"surest", writer.write(surest)},
          {"surest_cut", cut_note(most_surest, rows.size(), "mistakes")},
          {"terms", {"confusion"}}};
}

}  // namespace fstore::report
