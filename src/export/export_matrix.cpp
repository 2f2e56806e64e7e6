// A matrix of documents by features, with the files that name its rows and columns.

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "export/export.h"
#include "jobs/evaluation.h"
#include "jobs/feature_sets.h"

namespace fstore {

namespace {

struct NamedMatrix {
  SparseMatrix cells;
  Indices numbers;  // of each column of `cells` in the file, from 1
  std::map<std::uint32_t, Vocabulary::Description> names;  // by number

  std::vector<Entry> row_in_order(std::size_t row) const {
    std::vector<Entry> entries;
    for (const Entry cell : cells[row]) {
      if (cell.value != 0) entries.push_back({numbers[cell.column], cell.value});
    }
    std::ranges::sort(entries, {}, &Entry::column);
    return entries;
  }
};

NamedMatrix weighted_vectors(Job& job, Dataset& documents) {
  const std::string name = job.options.text(option::model);
  const std::shared_ptr<Model> model = job.session().model(name);
  note_if_stale(job, model_kind, name);
  model->parts().fetch_all();
  NamedMatrix matrix{vectorize(model->vocabulary(), documents)};
  for (std::uint32_t feature = 0; feature < model->vocabulary().size(); ++feature) {
    matrix.numbers.push_back(feature + 1);
    matrix.names[feature + 1] = model->vocabulary().describe(feature);
  }
  return matrix;
}

/// The same cells as the view `feature_matrix`: a column's number is its feature_id.
NamedMatrix feature_counts(Job& job, Dataset& documents) {
  const std::string name = job.options.text(option::export_features);
  const FeatureSet set = load_feature_set(job.session(), name);
  note_if_stale(job, feature_set_kind, name);
  FeaturePlan plan{{{set.analysis.name, set.analysis.analysis}}, Weighting::counts};
  plan.blocks[0].selection.emplace(set.terms.begin(), set.terms.end());
  const Vocabulary vocabulary(fit_vocabulary(plan, documents));

  NamedMatrix matrix{vectorize(vocabulary, documents), Indices(vocabulary.size())};
  Query columns =
      job.db().query("SELECT feature_id, field, term FROM feature_terms WHERE set_id = ?",
                     id_of(job.db(), feature_set_kind, name));
  while (columns.next()) {
    const SelectedTerm term{std::string(columns.text(2)), parse_fields(columns.text(1))};
    matrix.names[columns.integer(0)] = {set.analysis.name, std::string(columns.text(1)), term.term};
    const std::uint32_t feature = vocabulary.find(0, term);
    if (feature != not_found) matrix.numbers[feature] = columns.integer(0);
  }
  return matrix;
}

NamedMatrix matrix_of(Job& job, Dataset& documents) {
  return job.options.has(option::export_features) ? feature_counts(job, documents)
                                                  : weighted_vectors(job, documents);
}

/// The files of names that lie beside a matrix. A matrix sent down a pipe has none.
class NameFiles {
 public:
  NameFiles(const Job& job, OutputFile& matrix) : job_(job), matrix_(matrix) {}

  template <class Line>
  void add(std::string_view what, std::size_t count, Line line) {
    if (matrix_.is_stream()) return;
    OutputFile& file = files_.emplace_back(
        fmt::format("{}.{}.jsonl", job_.options.text(option::export_path), what),
        job_.store.path());
    for (std::size_t i = 0; i < count; ++i) file.write(fmt::format("{{{}}}\n", line(i)));
    file.close();
  }

  void finish(const Dataset& documents, const NamedMatrix& matrix) {
    Query document = job_.db().query("SELECT ifnull(key, id), split FROM documents WHERE id = ?");
    add("rows", documents.rows(), [&](std::size_t row) {
      document.with(documents.ids[row]).next();
      return fmt::format(R"("row":{},"document_id":{},"id":{},"split":{},"labels":{})", row + 1,
                         documents.ids[row], json_quote(document.text(0)),
                         json_quote(document.text(1)), labels_json(documents.labels, row));
    });
    auto column = matrix.names.begin();
    add("columns", matrix.names.size(), [&](std::size_t) {
      const auto& [number, name] = *column++;
      return fmt::format(R"("column":{},"analysis":{},"field":{},"term":{})", number,
                         json_quote(name.analysis), json_quote(name.field), json_quote(name.term));
    });
    matrix_.finish();
    for (OutputFile& file : files_) file.finish();
  }

 private:
  const Job& job_;
  OutputFile& matrix_;
  std::list<OutputFile> files_;
};

/// Of the whole store, so that the exports of two splits number them alike.
std::vector<std::string> all_categories(Database db) {
  std::vector<std::string> categories;
  for (Query all = db.query("SELECT DISTINCT category FROM labels ORDER BY 1"); all.next();)
    categories.emplace_back(all.text(0));
  return categories;
}

}  // namespace

void export_libsvm(Job& job, const std::shared_ptr<Dataset>& documents, OutputFile& file) {
  const Labels labels = documents->labels.restricted_to(all_categories(job.db()));
  std::optional<std::uint32_t> positive;
  if (job.options.has(option::export_category))
    positive = find_category(labels.categories, job.options.text(option::export_category));
  const NamedMatrix matrix = matrix_of(job, *documents);

  bool has_lists = false;
  for (std::size_t row = 0; row < documents->rows(); ++row) {
    std::vector<int> numbers;
    for (const std::uint32_t category : labels.of_row[row]) numbers.push_back(category + 1);
    if (numbers.empty()) numbers = {0};
    if (positive) numbers = {labels.has(row, *positive) ? 1 : -1};
    has_lists = has_lists || numbers.size() > 1;
    std::string line = fmt::format("{}", fmt::join(numbers, ","));
    for (const Entry cell : matrix.row_in_order(row))
      fmt::format_to(std::back_inserter(line), " {}:{}", cell.column, cell.value);
    file.write(line += '\n');
  }

  NameFiles names(job, file);
  names.add("labels", positive ? 1 : labels.categories.size(), [&](std::size_t i) {
    return fmt::format(R"("label":{},"category":{})", i + 1,
                       json_quote(labels.categories[positive.value_or(i)]));
  });
  names.finish(*documents, matrix);
  if (has_lists)
    job.note(
        "some lines have several labels; for LIBLINEAR, which takes one, pass --category NAME");
}

void export_matrix_market(Job& job, const std::shared_ptr<Dataset>& documents, OutputFile& file) {
  const NamedMatrix matrix = matrix_of(job, *documents);
  std::size_t cells = 0;
  for (std::size_t row = 0; row < documents->rows(); ++row) {
    cells += std::ranges::count_if(matrix.cells[row], [](Entry cell) { return cell.value != 0; });
  }
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n",
                         documents->rows(), matrix.names.empty() ? 0 : matrix.names.rbegin()->first,
                         cells));
  for (std::size_t row = 0; row < documents->rows(); ++row) {
    std::string lines;
    for (const Entry cell : matrix.row_in_order(row))
      fmt::format_to(std::back_inserter(lines), "{} {} {}\n", row + 1, cell.column, cell.value);
    file.write(lines);
  }
  NameFiles(job, file).finish(*documents, matrix);
}

}  // namespace fstore
