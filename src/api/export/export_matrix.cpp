// A matrix of documents by features, with the files that name its rows and columns.

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "api/export/export.h"
#include "api/train.h"
#include "base/json_value.h"
#include "store/feature_sets.h"

namespace fstore {

namespace {

struct NamedMatrix {
  SparseMatrix cells;
  Indices numbers;  // each column's number in the file, from 1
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

NamedMatrix weighted_vectors(Store& store, const std::string& name, Dataset& documents) {
  const std::shared_ptr<Model> model = open_model(store, name);
  model->parts().fetch_all();
  NamedMatrix matrix{vectorize(model->vocabulary(), documents)};
  for (std::uint32_t feature = 0; feature < model->vocabulary().size(); ++feature) {
    matrix.numbers.push_back(feature + 1);
    matrix.names[feature + 1] = model->vocabulary().describe(feature);
  }
  return matrix;
}

/// The same cells as the view `feature_matrix`: a column's number is its feature_id.
NamedMatrix feature_counts(Store& store, const std::string& name, Dataset& documents) {
  const FeatureSet set = load_feature_set(store.db(), name);
  note_if_stale(store.db(), feature_set_kind, name);
  const Vocabulary vocabulary(fit_vocabulary({{set.block()}, Weighting::counts}, documents));
  NamedMatrix matrix{vectorize(vocabulary, documents), Indices(vocabulary.size())};
  for (const RankedTerm& term : set.terms) {
    matrix.names[term.feature_id] = {set.analysis.name, std::string(name_of(term.fields)),
                                     term.term};
    const std::uint32_t feature = vocabulary.find(0, term);
    if (feature != not_found) matrix.numbers[feature] = term.feature_id;
  }
  return matrix;
}

NamedMatrix matrix_of(Store& store, const ExportOptions& options, Dataset& documents) {
  return options.features ? feature_counts(store, *options.features, documents)
                          : weighted_vectors(store, options.model.value_or("default"), documents);
}

using Json = nlohmann::ordered_json;

/// The files beside a matrix that name its rows and columns. None are written for a pipe.
class NameFiles {
 public:
  NameFiles(Store& store, std::string path, OutputFile& matrix)
      : store_(store), path_(std::move(path)), matrix_(matrix) {}

  void add(std::string_view what, std::size_t count, const std::function<Json(std::size_t)>& line) {
    if (matrix_.is_stream()) return;
    OutputFile& file = files_.emplace_back(fmt::format("{}.{}.jsonl", path_, what), store_.path());
    for (std::size_t i = 0; i < count; ++i) file.write(dump<Json>(line(i)) + '\n');
    file.close();
  }

  void finish(const Dataset& documents, const NamedMatrix& matrix) {
    DocumentReader reader(store_.db());
    // The slice has no condition, so it holds every document.
    const std::shared_ptr<const SliceRows> slice = store_.session().slice_rows();
    add("rows", documents.rows(), [&](std::size_t row) {
      StoredDocument document = reader[documents.ids[row]];
      if (slice)
        document.split =
            std::ranges::lower_bound(slice->documents, document.id, {}, &SliceRows::Document::id)
                ->split;
      return Json{{"row", row + 1},
                  {"document_id", document.id},
                  {"id", document.key},
                  {"split", document.split},
                  {"labels", documents.labels.names(row)}};
    });
    auto column = matrix.names.begin();
    add("columns", matrix.names.size(), [&](std::size_t) {
      const auto& [number, name] = *column++;
      return Json{{"column", number},
                  {"analysis", name.analysis},
                  {"field", name.field},
                  {"term", name.term}};
    });
    matrix_.finish();
    for (OutputFile& file : files_) file.finish();
  }

 private:
  Store& store_;
  std::string path_;
  OutputFile& matrix_;
  std::list<OutputFile> files_;
};

}  // namespace

void export_libsvm(Store& store, const ExportOptions& options, Dataset& documents,
                   OutputFile& file) {
  // Use the whole store's categories, so that exports of different splits number them alike.
  const std::shared_ptr<const SliceRows> slice = store.session().slice_rows();
  const Labels labels =
      documents.labels.restricted_to(slice ? slice->labels.categories : all_categories(store.db()));
  std::optional<std::uint32_t> positive;
  if (options.category) positive = find_category(labels.categories, *options.category);
  const NamedMatrix matrix = matrix_of(store, options, documents);

  bool has_lists = false;
  for (std::size_t row = 0; row < documents.rows(); ++row) {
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

  NameFiles names(store, options.output, file);
  names.add("labels", positive ? 1 : labels.categories.size(), [&](std::size_t i) {
    return Json{{"label", i + 1}, {"category", labels.categories[positive.value_or(i)]}};
  });
  names.finish(documents, matrix);
  if (has_lists)
    send_note(
        "some lines have several labels; for LIBLINEAR, which takes one, pass --category NAME");
}

void export_matrix_market(Store& store, const ExportOptions& options, Dataset& documents,
                          OutputFile& file) {
  const NamedMatrix matrix = matrix_of(store, options, documents);
  std::size_t cells = 0;
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    cells += std::ranges::count_if(matrix.cells[row], [](Entry cell) { return cell.value != 0; });
  }
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n",
                         documents.rows(), matrix.names.empty() ? 0 : matrix.names.rbegin()->first,
                         cells));
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    std::string lines;
    for (const Entry cell : matrix.row_in_order(row))
      fmt::format_to(std::back_inserter(lines), "{} {} {}\n", row + 1, cell.column, cell.value);
    file.write(lines);
  }
  NameFiles(store, options.output, file).finish(documents, matrix);
}

}  // namespace fstore
