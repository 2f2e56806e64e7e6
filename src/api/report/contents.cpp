#include "api/report/contents.h"

#include <algorithm>
#include <set>

#include "api/ranking.h"
#include "api/report/excerpt.h"
#include "audit/discriminative.h"
#include "base/embedded.h"
#include "base/json_value.h"
#include "base/strings.h"
#include "store/runs.h"
#include "store/text_batch.h"
#include "store/wordings.h"

namespace fstore {

namespace {

using nlohmann::json;

/// The model that the report details, and the split that it was evaluated on. Both may be NULL.
struct Subject {
  Value model;
  Value split;
  Value stale_models;
};

/// SQLite allows invalid UTF-8 in JSON. A round trip through `json_quote` replaces those bytes.
json parse_leniently(std::string_view text) {
  return json::parse(json::parse(json_quote(text)).get<std::string>());
}

/// A column named X_json is parsed, and given as X.
json query_rows(Connection& db, std::string_view name, const Subject& subject) {
  Statement query = db.query(embedded(fmt::format("queries/report/{}.sql", name)));
  query.set(":model", subject.model)
      .set(":split", subject.split)
      .set(":stale_models", subject.stale_models);
  const std::vector<std::string> columns = query.column_names();
  json rows = json::array();
  while (query.next()) {
    json& row = rows.emplace_back();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      json cell = json_of(query.value(i));
      const std::size_t suffix = columns[i].rfind("_json");
      if (suffix != std::string::npos && cell.is_string()) cell = parse_leniently(query.text(i));
      row[columns[i].substr(0, suffix)] = std::move(cell);
    }
  }
  return rows;
}

/// Adds each category's top terms by χ². Skips terms made only of stop words, and terms that share
/// a word with a higher-ranked term.
void add_phrases(Store& store, json& categories) {
  Session& session = store.session();
  constexpr std::size_t per_category = 6;
  for (json& row : categories) row["phrases"] = json::array();
  const Labels& labels = session.training()->labels;
  if (labels.categories.empty()) return;
  const std::vector<std::uint32_t> sizes = labels.sizes();
  const RankOptions options{.per_category = true, .limit = 25, .min_documents = 2};
  const std::string stop_list = AnalysisOptions{.stopwords = "english"}.analysis().stopwords;
  const auto is_stop_word = [&](std::string_view stem) { return is_one_of(stem, stop_list); };

  std::vector<std::string> terms;
  std::map<std::string, std::vector<std::size_t>> chosen;  // positions in `terms`
  std::map<std::string, std::set<std::string, std::less<>>> used_stems;
  for (const RankedTerm& term :
       rank_terms(store.db(), store.session(), session.training(), options, RankFor::listing)
           .terms) {
    const std::string category = term.category.value_or("");
    const std::vector<std::string_view> stems = split(term.term, " ");
    auto& used = used_stems[category];
    if (!leans_for(term, labels, sizes) || std::ranges::all_of(stems, is_stop_word) ||
        chosen[category].size() == per_category ||
        std::ranges::any_of(stems, [&](std::string_view stem) { return used.contains(stem); }))
      continue;
    for (const std::string_view stem : stems) used.emplace(stem);
    chosen[category].push_back(terms.size());
    terms.push_back(term.term);
  }
  const auto wordings = Wordings(session, session.analysis("default").analysis).commonest(terms);
  for (json& row : categories) {
    for (const std::size_t term : chosen[row["category"]]) row["phrases"].push_back(wordings[term]);
  }
}

/// The points of one curve for each of the models, as the text of a JSON array of [x, y, model].
std::string curves(Connection& db, std::string_view query, const Subject& subject) {
  json points = json::array();
  for (const json& curve : query_rows(db, "curve_models", subject)) {
    const std::string model = curve["model"];
    for (const json& point : query_rows(db, query, {model, subject.split}))
      points.push_back({point["x"], point["y"], model});
  }
  return dump(points);
}

void add_excerpts(Session& session, const Model& model, json& mistakes) {
  Vectorizer vectorizer(model.vocabulary());
  for (json& mistake : mistakes) {
    const std::int64_t id = mistake["document_id"];
    const TextBatch document = read_document(session.db(), id);
    const Text text = document.texts()[0];
    const Ragged<Entry> extras = known_extras(model.vocabulary(), *session.documents({&id, 1}));
    const Explanation explanation(model, vectorizer, text, extras.items);
    std::map<Field, std::vector<Highlight>> highlights;
    for (const char* side : {"predicted", "truth"}) {
      if (mistake[side].is_null()) continue;
      const auto category = find_category(model.categories(), mistake[side].get<std::string>());
      for (const Passage& passage :
           discriminative_passages(explanation, category, Pull::towards, 4))
        highlights[passage.field].push_back({passage.place, side});
    }
    for (const Field field : each_field(Fields::both)) {
      json& stretches = mistake[field == Field::title ? "title" : "body"] = json::array();
      for (const auto& [words, style] : excerpt(text[field], highlights[field]))
        stretches.push_back({{"words", words}, {"style", style.empty() ? json() : json(style)}});
    }
  }
}

}  // namespace

json report_contents(Store& store, const std::optional<std::string>& model) {
  Connection& db = store.db();
  if (model) id_of(db, model_kind, *model);
  Subject subject{model ? Value(*model) : Value(), {}, stale_models(db)};
  const json featured = query_rows(db, "featured", subject);
  json data{{"featured", featured}};
  subject.model = featured.empty() ? Value() : featured[0]["model"].get<std::string>();
  subject.split = featured.empty() ? Value() : featured[0]["split"].get<std::string>();
  for (const char* name :
       {"overview", "splits", "balance", "categories", "models", "audit", "experiments"})
    data[name] = query_rows(db, name, subject);
  add_phrases(store, data["categories"]);
  if (featured.empty() || featured[0]["predicted"].is_null()) return data;

  for (const char* name : {"precision_recall", "calibration"})
    data[name] = curves(db, name, subject);
  for (const char* name : {"confusions", "mistakes"}) data[name] = query_rows(db, name, subject);
  add_excerpts(store.session(), *store.session().model(std::get<std::string>(subject.model)),
               data["mistakes"]);
  return data;
}

}  // namespace fstore
