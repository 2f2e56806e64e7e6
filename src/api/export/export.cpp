#include "api/export/export.h"

#include <algorithm>

#include "base/json_value.h"
#include "store/meta.h"
#include "store/models.h"
#include "store/slices.h"

namespace fstore {

namespace {

using Format = ExportOptions::Format;

constexpr Choice<Format> formats[] = {{"libsvm", Format::libsvm},
                                      {"mtx", Format::mtx},
                                      {"fasttext", Format::fasttext},
                                      {"jsonl", Format::jsonl},
                                      {"model", Format::model}};
constexpr Choice<Format> extensions[] = {{".svm .libsvm", Format::libsvm},
                                         {".mtx", Format::mtx},
                                         {".ft", Format::fasttext},
                                         {".jsonl", Format::jsonl},
                                         {".db", Format::model}};

Format format_of(const ExportOptions& options) {
  if (options.format) return *options.format;
  for (const auto& [endings, format] : extensions) {
    for (const std::string_view ending : split(endings, " ")) {
      if (options.output.ends_with(ending)) return format;
    }
  }
  fail("say what to write, with --format {}", choice_names(formats, "|"));
}

/// Rejects options that have no effect on this format, since they suggest a misunderstanding.
void refuse_idle_options(const ExportOptions& options, Format chosen) {
  const bool is_matrix = chosen == Format::libsvm || chosen == Format::mtx;
  const StringMap given = format_options(options);
  const auto allow = [&](std::string_view name, bool applies) {
    if (given.contains(name) && !applies)
      fail("--{} does not apply to this kind of export; see fstore export --help", name);
  };
  allow("features", is_matrix);
  allow("model", chosen == Format::model || (is_matrix && !options.features));
  allow("category", chosen == Format::libsvm);
  allow("allow-rare-terms", chosen == Format::model);
  allow("with-encoder", chosen == Format::model);
  allow("split", chosen != Format::model);
  allow("where", chosen != Format::model);
}

/// A matrix has the categories and the splits of its model's or feature set's target.
Slice slice_for(Connection& db, const ExportOptions& options, Format chosen) {
  if (chosen != Format::libsvm && chosen != Format::mtx) return {};
  const Slice own = options.features ? slice_of(db, feature_set_kind, *options.features)
                                     : slice_of(db, model_kind,
                                                model_named(db, options.model.value_or("default")));
  return {.target = own.target};
}

/// Neutralises anything that fastText would read as a separator, a label or an end of line.
std::string fasttext_words(std::string text) {
  std::ranges::replace(text, '\0', ' ');
  text = replace_all(replace_all(text, "__label__", "__label_ _"), "</s>", "</s >");
  return std::string(trim(collapse_spaces(text)));
}

void export_fasttext(Connection& db, const Dataset& documents, OutputFile& file) {
  std::vector<std::string> labels;
  StringMap written_for;
  for (const std::string& category : documents.labels.categories) {
    labels.push_back("__label__" + replace_all(fasttext_words(category), " ", "_"));
    const auto [first, is_new] = written_for.try_emplace(labels.back(), category);
    if (!is_new)
      fail("the categories '{}' and '{}' would both be {}; rename one", first->second, category,
           labels.back());
  }
  DocumentReader reader(db);
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    const StoredDocument document = reader[documents.ids[row]];
    for (const std::uint32_t category : documents.labels.of_row[row])
      file.write(labels[category] + ' ');
    file.write(fasttext_words(fmt::format("{} {}", document.title, document.text)) + '\n');
  }
  file.finish();
}

void export_json_lines(Connection& db, const Dataset& documents, OutputFile& file) {
  DocumentReader reader(db);
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    const StoredDocument document = reader[documents.ids[row]];
    nlohmann::ordered_json line{{"id", document.key},
                                {"split", document.split},
                                {"title", document.title},
                                {"text", document.text},
                                {"labels", documents.labels.names(row)}};
    // An empty list alone would be read back as "not labelled yet".
    if (document.no_category) line["no_category"] = true;
    std::string json = dump<nlohmann::ordered_json>(line);
    if (document.meta) json.insert(json.size() - 1, ",\"meta\":" + meta_as_json(*document.meta));
    file.write(json + '\n');
  }
  file.finish();
}

}  // namespace

OptionList ExportOptions::options() {
  return OptionList{
             text_option("output", "FILE", "Write this file; - is standard output", output),
             choice_option("format", "What to write; by default what the file's extension says",
                           format, formats),
             text_option("model", "NAME", "The model to use (default: default)", model),
             text_option("features", "SET",
                         "For a matrix: this feature set's counts, not a model's weighted vectors",
                         features),
             text_option("category", "NAME", "For LIBSVM: label this category +1 and all else -1",
                         category),
             flag_option("allow-rare-terms",
                         "Export a model even if it has words of a single text, or of removed ones",
                         allow_rare_terms),
             flag_option("with-encoder", "Put the files of a model's encoder in the export too",
                         with_encoder)} +
         documents.options();
}

void export_data(Store& store, const ExportOptions& options) {
  const Format chosen = format_of(options);
  refuse_idle_options(options, chosen);
  if (chosen == Format::model && options.output == "-")
    fail("a model is written to a file; pass -o FILE.db");
  OutputFile file(options.output, store.path());
  file.replace_only(choice_name(extensions, chosen));
  if (chosen == Format::model) return export_model(store, options, file);

  const InSlice scope(store, slice_for(store.db(), options, chosen));
  const std::shared_ptr<Dataset> documents =
      documents_by_choice(store.session(), options.documents);
  if (documents->rows() == 0) fail("no stored document matches; fstore info lists the splits");
  if (chosen == Format::libsvm) export_libsvm(store, options, *documents, file);
  if (chosen == Format::mtx) export_matrix_market(store, options, *documents, file);
  if (chosen == Format::fasttext) export_fasttext(store.db(), *documents, file);
  if (chosen == Format::jsonl) export_json_lines(store.db(), *documents, file);
  if (!file.is_stream())
    note("wrote {} to {}", counted(documents->rows(), "document"), options.output);
}

}  // namespace fstore
