#include "api/explain.h"

#include "api/embed.h"
#include "api/train.h"
#include "base/strings.h"
#include "store/models.h"
#include "store/slices.h"
#include "store/text_batch.h"
#include "text/unicode.h"

namespace fstore {

namespace {

/// Lists the model's training documents that are nearest to a vector. They add nothing to a score.
void add_similar(Store& store, const std::string& name, const Model& model,
                 const Embedder& embedder, const Grid<float>& vector, Explained& explained) {
  if (std::ranges::count(vector[0], 0) == std::ssize(vector[0])) return;
  if (model.training_ids().size() == 0) return;
  const Slice slice = slice_of(store.db(), model_kind, model_named(store.db(), name));
  const InSlice scope(store, {.target = slice.target}, model.categories());
  for (const SimilarDocument& near :
       nearest_documents(store, embedder, vector[0], model.training_ids().all(), 3)) {
    explained.causes.push_back({.kind = "similar",
                                .term = join(near.labels, "|"),
                                .wording = fmt::format("{:.200}", collapse_spaces(near.text)),
                                .document_id = near.id,
                                .contribution = 0});
  }
}

}  // namespace

OptionList ExplainOptions::options() {
  return {
      model_name_option(model),
      text_option("title", "TEXT", "The text's title", title),
      text_option("id", "KEY", "Explain the stored document with this key", key),
      text_option("document", "ID", "Explain the stored document with this documents.id", document),
      text_option("category", "NAME", "The category; by default those assigned, or else the best",
                  category),
      number_option("limit", "N", "How many reasons to list before summing the rest; 0 for all",
                    limit, 0, 1e9)};
}

std::vector<Explained> explain(Store& store, const std::string& text,
                               const ExplainOptions& options) {
  const std::shared_ptr<Model> model = open_model(store, options.model);
  Vectorizer vectorizer(model->vocabulary());
  // The document is a text, or a dataset of one row.
  const auto summarised = [&](const Explanation& explanation, const auto& document) {
    std::vector<Explained> all = explanation.summary(options.category, options.limit);
    if (model->meaning()) {
      const Embedder& embedder = model->meaning()->embedder();
      add_similar(store, options.model, *model, embedder, embedder.embed(document), all.back());
    }
    return all;
  };
  if (!options.key && !options.document) {
    require_text_alone(*model);
    if (!is_utf8(text) || !is_utf8(options.title))
      fail("expected the text in UTF-8; convert it with iconv");
    const Text given{options.title, text};
    return summarised({*model, vectorizer, given}, std::span(&given, 1));
  }
  const std::string_view column = options.key ? "key" : "id";
  const std::string wanted = options.key.value_or(options.document.value_or(""));
  const auto found =
      store.session().documents_where(fmt::format("{} = {}", column, quote_text(wanted)));
  if (found->rows() == 0)
    fail("no document has the {} '{}'; see the table documents", column, wanted);
  const TextBatch batch = read_document(store.db(), found->ids[0]);
  return summarised({*model, vectorizer, batch.texts()[0], *found}, *found);
}

}  // namespace fstore
