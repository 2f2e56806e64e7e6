// Functions that apply a model, or show what is in it.

#include "model/bytes.h"
#include "sql/functions.h"
#include "sql/model_rows.h"
#include "sql/open_models.h"
#include "sql/table_function.h"

namespace fstore {

namespace {

/// Arguments 1 and 2 are the text and the title.
Text text_of(const Arguments& arguments) { return {arguments.text_or(2, ""), arguments.text(1)}; }

Scores score(OpenModel& open, const Arguments& arguments) {
  const Text text = text_of(arguments);
  return open.scorer().score({&text, 1});
}

bool is_wanted(const Model& model, std::uint32_t category, const Wanted& wanted) {
  return !wanted.category || *wanted.category == model.categories().at(category);
}

std::vector<Row> classify(OpenModel& open, const Arguments& arguments) {
  const Model& model = *open.model;
  std::vector<Row> rows;
  for (const Verdict& verdict :
       model.decision().verdicts(score(open, arguments), 0, model.categories().size())) {
    rows.push_back(
        {model.categories()[verdict.category], verdict.score, verdict.probability,
         std::int64_t{verdict.assigned && model.abstention().allows(model.decision(), verdict)},
         std::ssize(rows) + 1});
  }
  return rows;
}

std::vector<Row> explain(OpenModel& open, const Arguments& arguments, const Wanted& wanted) {
  const Model& model = *open.model;
  const Explanation explanation(model, open.scorer().vectorizer(), text_of(arguments));
  std::vector<Row> rows;
  for (const Verdict& verdict :
       model.decision().verdicts(explanation.scores(), 0, model.categories().size())) {
    if (!is_wanted(model, verdict.category, wanted)) continue;
    for (const Cause& cause : explanation.causes(verdict.category)) {
      rows.push_back(cause_row(model.categories()[verdict.category], verdict.score, cause));
    }
  }
  return rows;
}

std::unique_ptr<Cursor> open_weights(const std::shared_ptr<Model>& model, const Wanted& wanted) {
  if (model->classifier().biases().empty()) {
    fail("only linear models have weights; see fs_explain, or fs_rules for a model of rules");
  }
  // Each feature in turn, then the biases.
  return batches_of_rows(
      [model, wanted, feature = std::uint32_t{0}](std::vector<Row>& rows) mutable {
        const auto& categories = model->categories();
        if (feature == model->vocabulary().size()) {
          const std::vector<double> biases = model->biases();
          for (std::size_t i = 0; i < biases.size(); ++i)
            rows.push_back({categories.at(i), {}, biases[i], {}, {}, {}, {}});
          return false;
        }
        std::optional<Vocabulary::Description> described;
        for (const Weight& weight : model->classifier().weights(feature)) {
          if (!is_wanted(*model, weight.category, wanted)) continue;
          if (!described) described = model->vocabulary().describe(feature);
          if (wanted.term && *wanted.term != described->term) break;
          rows.push_back({categories[weight.category], described->term, weight.value,
                          described->field, described->analysis, std::int64_t{feature},
                          double{model->vocabulary().factor(feature)}});
        }
        ++feature;
        return true;
      });
}

std::vector<Row> list_rules(const Model& model, const Wanted& wanted) {
  std::vector<Row> rows;
  for (std::uint32_t category = 0; category < model.categories().size(); ++category) {
    if (!is_wanted(model, category, wanted)) continue;
    std::int64_t position = 0;
    for (const Rule& rule : model.classifier().rules(category)) {
      rows.push_back({model.categories()[category], ++position,
                      write_rule(model.vocabulary(), rule), std::int64_t{rule.covered},
                      std::int64_t{rule.correct}, rule_condition(model.vocabulary(), rule)});
    }
  }
  return rows;
}

/// A row per entry of each document's feature vector. With `wanted`, uses per-category vectors.
std::unique_ptr<Cursor> open_vectors(Session& session, const std::shared_ptr<Model>& model,
                                     const Arguments& arguments,
                                     const std::optional<Wanted>& wanted) {
  const auto documents = session.stored_split(std::string(arguments.text_or(1, "train")));
  if (documents->rows() == 0) fail("no document is in that split; fstore info lists the splits");
  model->parts().fetch_all();
  return batches_of_rows([=, matrix = vectorize(model->vocabulary(), *documents),
                          row = std::size_t{0}](std::vector<Row>& rows) mutable {
    const std::int64_t id = documents->ids[row];
    for (const Entry cell : wanted ? SparseRow() : matrix[row])
      rows.push_back({id, std::int64_t{cell.column}, double{cell.value}});
    for (std::uint32_t category = 0; wanted && category < model->categories().size(); ++category) {
      if (!is_wanted(*model, category, *wanted)) continue;
      for (const Entry cell : model->classifier().category_vector(matrix[row], category))
        rows.push_back(
            {id, model->categories()[category], std::int64_t{cell.column}, double{cell.value}});
    }
    return ++row < matrix.rows();
  });
}

}  // namespace

void define_model_functions(Registry& registry) {
  const auto session = registry.session();
  const auto models = std::make_shared<OpenModels>(session);

  registry.scalar({"fs_predict", {"model", "text", "title"}, 2, Purity::reads_store},
                  [models](Call& call) {
                    const auto open = call.remembered(0, [&] { return models->get(call); });
                    const Indices assigned = open->model->assigned(score(*open, call), 0);
                    return assigned.empty() ? Value() : open->model->categories()[assigned[0]];
                  });
  registry.scalar({"fs_category", {"name", "model"}, 1, Purity::reads_store},
                  [session, models](Call& call) {
                    const auto spelling = [&](const std::vector<std::string>& categories) {
                      return categories[find_category(categories, call.text(0))];
                    };
                    return call.given(1) ? spelling(models->get(call, 1)->model->categories())
                                         : spelling(session->counted()->labels.categories);
                  });
  registry.scalar({"fs_threshold", {"model", "category"}, 2, Purity::reads_store},
                  [models](Call& call) {
                    const std::shared_ptr<Model> model = models->get(call)->model;
                    const double threshold = model->abstention().threshold(
                        model->decision(), find_category(model->categories(), call.text(1)));
                    return threshold > 1 ? Value() : threshold;
                  });
  registry.scalar({"fs_model", {"model"}, 1, Purity::reads_store, true},
                  [models](Call& call) { return to_bytes(*models->get(call)->model); });

  registry.table({{"fs_classify", {"model", "text", "title"}, 2},
                  {"category", "score", "probability", "assigned", "rank"},
                  [models](const Arguments& arguments, const Wanted&) {
                    return rows_cursor(classify(*models->get(arguments), arguments));
                  }});
  registry.table({{"fs_explain", {"model", "text", "title"}, 2},
                  cause_columns,
                  [models](const Arguments& arguments, const Wanted& wanted) {
                    return rows_cursor(explain(*models->get(arguments), arguments, wanted));
                  }});
  registry.table({{"fs_weights", {"model"}, 1},
                  {"category", "term", "weight", "field", "analysis", "feature_id", "idf"},
                  [models](const Arguments& arguments, const Wanted& wanted) {
                    return open_weights(models->get(arguments)->model, wanted);
                  }});
  registry.table({{"fs_rules", {"model"}, 1},
                  {"category", "position", "rule", "covered", "correct", "condition"},
                  [models](const Arguments& arguments, const Wanted& wanted) {
                    return rows_cursor(list_rules(*models->get(arguments)->model, wanted));
                  }});
  registry.table({{"fs_vectors", {"model", "split"}, 1},
                  {"document_id", "feature_id", "value"},
                  [session, models](const Arguments& arguments, const Wanted&) {
                    return open_vectors(*session, models->get(arguments)->model, arguments,
                                        std::nullopt);
                  }});
  registry.table({{"fs_category_vectors", {"model", "split"}, 1},
                  {"document_id", "category", "feature_id", "value"},
                  [session, models](const Arguments& arguments, const Wanted& wanted) {
                    return open_vectors(*session, models->get(arguments)->model, arguments, wanted);
                  }});
}

}  // namespace fstore
