#include <iostream>
#include <sstream>

#include "jobs/evaluation.h"
#include "jobs/verb.h"
#include "sql/model_rows.h"
#include "store/runs.h"
#include "store/text_batch.h"
#include "text/unicode.h"

namespace fstore {

namespace {

constexpr Flag title{"title", "TEXT", "The text's title"};
constexpr Flag key{"id", "KEY", "Explain the stored document with this key"};
constexpr Flag document{"document", "ID", "Explain the stored document with this documents.id"};
constexpr Flag category{"category", "NAME",
                        "The category; by default those assigned, or else the best"};
constexpr Flag limit{"limit", "N", "How many reasons to list before summing the rest; 0 for all",
                     "15"};

struct Subject {
  std::string title;
  std::string text;
  std::vector<Entry> extras;
};

Subject stored_subject(Job& job, const Model& model) {
  const bool by_key = job.options.has(key);
  const std::string wanted = job.options.text(by_key ? key : document);
  const auto found = job.session().documents_where(
      fmt::format("{} = {}", by_key ? "key" : "id", quote_text(wanted)));
  if (found->rows() == 0)
    fail("no document has the {} '{}'; see the table documents", by_key ? "key" : "id", wanted);
  const TextBatch batch = read_document(job.db(), found->ids[0]);
  const Text text = batch.texts()[0];
  return {std::string(text.title), std::string(text.text),
          known_extras(model.vocabulary(), *found).items};
}

Subject given_subject(const Job& job, const Model& model) {
  require_text_alone(model);
  Subject subject{job.options.text(title)};
  subject.text =
      job.arguments.empty() ? (std::ostringstream() << std::cin.rdbuf()).str() : job.arguments[0];
  if (!is_utf8(subject.text) || !is_utf8(subject.title))
    fail("expected the text in UTF-8; convert it with iconv");
  return subject;
}

void explain(Job& job) {
  const std::string name = job.options.text(option::model);
  const std::shared_ptr<Model> model = job.session().model(name);
  note_if_stale(job, model_kind, name);
  const bool stored = job.options.has(key) || job.options.has(document);
  if (stored && !job.arguments.empty()) fail("pass either a text, or --id or --document");
  const Subject subject = stored ? stored_subject(job, *model) : given_subject(job, *model);
  Vectorizer vectorizer(model->vocabulary());
  const Explanation explanation(*model, vectorizer, {subject.title, subject.text}, subject.extras);

  Indices categories;
  if (job.options.has(category)) {
    categories.push_back(find_category(model->categories(), job.options.text(category)));
  } else {
    for (const Verdict& verdict : model->decision().verdicts(explanation.scores(), 1))
      categories.push_back(verdict.category);
  }
  const std::size_t most = job.options.integer(limit, 0, 1'000'000'000);
  job.rows.begin({cause_columns.begin(), cause_columns.end()});
  for (const std::uint32_t explained : categories) {
    std::vector<Cause> causes = explanation.causes(explained);
    if (most != 0 && causes.size() > most + 1) {
      Cause rest{.kind = "rest", .contribution = 0};
      for (const Cause& cause : std::span(causes).subspan(most))
        rest.contribution += cause.contribution;
      causes.resize(most);
      causes.push_back(rest);
    }
    for (const Cause& cause : causes) {
      job.rows.add(
          cause_row(model->categories()[explained], explanation.scores()[explained], cause));
    }
  }
}

}  // namespace

Verb explain_verb() {
  return {"explain",
          "Show what pushed a text towards a label, or away from it",
          "fstore explain news.db \"Wheat exports rose\"",
          {{"TEXT", "By default, all of standard input", false}},
          {option::model, title, key, document, category, limit},
          explain};
}

}  // namespace fstore
