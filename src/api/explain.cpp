#include "api/explain.h"

#include "api/train.h"
#include "store/text_batch.h"
#include "text/unicode.h"

namespace fstore {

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
  if (!options.key && !options.document) {
    require_text_alone(*model);
    if (!is_utf8(text) || !is_utf8(options.title))
      fail("expected the text in UTF-8; convert it with iconv");
    return Explanation(*model, vectorizer, {options.title, text})
        .summary(options.category, options.limit);
  }
  const std::string_view column = options.key ? "key" : "id";
  const std::string wanted = options.key.value_or(options.document.value_or(""));
  const auto found =
      store.session().documents_where(fmt::format("{} = {}", column, quote_text(wanted)));
  if (found->rows() == 0)
    fail("no document has the {} '{}'; see the table documents", column, wanted);
  const TextBatch batch = read_document(store.db(), found->ids[0]);
  return Explanation(*model, vectorizer, batch.texts()[0],
                     known_extras(model->vocabulary(), *found).items)
      .summary(options.category, options.limit);
}

}  // namespace fstore
