#include "model/rare_terms.h"

#include "learn/name_examples.h"

namespace fstore {

Indices features_of_single_texts(const Model& model, const std::shared_ptr<Dataset>& documents,
                                 const StringMap& descriptions) {
  model.parts().fetch_all();
  const Vocabulary& vocabulary = model.vocabulary();
  const SparseMatrix matrix = vectorize(vocabulary, *documents);
  std::vector<std::optional<std::uint64_t>> first_text(vocabulary.size());
  std::vector<bool> shared(vocabulary.size());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    const std::uint64_t text = documents->text_hashes[row];
    for (const Entry cell : matrix[row]) {
      if (!first_text[cell.column]) first_text[cell.column] = text;
      if (first_text[cell.column] != text) shared[cell.column] = true;
    }
  }
  Vectorizer vectorizer(vocabulary);
  std::vector<Entry> of_names;
  for (const std::string& text : name_examples(Labels{model.categories()}, descriptions).texts)
    vectorizer.add(Text{text, text}, {}, of_names);
  for (const Entry cell : of_names) shared[cell.column] = true;

  Indices rare = all_rows(vocabulary.size());
  std::erase_if(rare, [&](std::uint32_t feature) { return shared[feature]; });
  return rare;
}

}  // namespace fstore
