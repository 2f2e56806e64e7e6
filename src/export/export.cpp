#include "export/export.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "jobs/document_choice.h"
#include "jobs/evaluation.h"

namespace fstore {

namespace {

constexpr Flag format{"format", "libsvm|mtx|fasttext|jsonl|model",
                      "What to write; by default what the file's extension says"};

enum class Format { libsvm, mtx, fasttext, jsonl, model };

/// In the order of the formats.
constexpr std::array<std::string_view, 5> extensions{".svm .libsvm", ".mtx", ".ft", ".jsonl",
                                                     ".db"};

Format format_of(const Options& options) {
  if (options.has(format)) return static_cast<Format>(options.choice(format));
  for (std::size_t i = 0; i < extensions.size(); ++i) {
    for (const std::string_view extension : split(extensions[i], " ")) {
      if (options.text(option::export_path).ends_with(extension)) return static_cast<Format>(i);
    }
  }
  fail("say what to write, with --format {}", format.value);
}

/// An option that would have no effect is more likely a misunderstanding than a habit.
void refuse_idle_options(const Options& options, Format chosen) {
  const bool is_matrix = chosen == Format::libsvm || chosen == Format::mtx;
  const auto allow = [&](const Flag& option, bool applies) {
    if (options.has(option) && !applies)
      fail("--{} has no use in this export; see fstore export --help", option.name);
  };
  allow(option::export_features, is_matrix);
  allow(option::model,
        chosen == Format::model || (is_matrix && !options.has(option::export_features)));
  allow(option::export_category, chosen == Format::libsvm);
  allow(option::chosen_split, chosen != Format::model);
  allow(option::chosen_where, chosen != Format::model);
}

/// With all that fastText takes for a space, a label or the end of a line made harmless.
std::string fasttext_words(std::string text) {
  std::ranges::replace(text, '\0', ' ');
  text = replace_all(replace_all(text, "__label__", "__label_ _"), "</s>", "</s >");
  return std::string(trim(collapse_spaces(text)));
}

void export_fasttext(Database db, const Dataset& documents, OutputFile& file) {
  std::vector<std::string> labels;
  StringMap written_for;
  for (const std::string& category : documents.labels.categories) {
    labels.push_back("__label__" + replace_all(fasttext_words(category), " ", "_"));
    const auto [first, is_new] = written_for.try_emplace(labels.back(), category);
    if (!is_new)
      fail("the categories '{}' and '{}' would both be {}; rename one", first->second, category,
           labels.back());
  }
  Query fields = db.query("SELECT title, text FROM documents WHERE id = ?");
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    fields.with(documents.ids[row]).next();
    for (const std::uint32_t category : documents.labels.of_row[row])
      file.write(labels[category] + ' ');
    file.write(fasttext_words(fmt::format("{} {}", fields.blob(0), fields.blob(1))) + '\n');
  }
  file.finish();
}

void export_json_lines(Database db, const Dataset& documents, OutputFile& file) {
  Query fields = db.query(
      "SELECT ifnull(key, id), split, title, text, iif(json_valid(t), json(t), json_quote(t)) "
      "FROM (SELECT key, id, split, title, text, CAST(meta AS TEXT) AS t FROM documents) "
      "WHERE id = ?");
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    fields.with(documents.ids[row]).next();
    const std::string_view meta = fields.text(4);
    file.write(fmt::format(R"({{"id":{},"split":{},"title":{},"text":{},"labels":{}{}}})"
                           "\n",
                           json_quote(fields.text(0)), json_quote(fields.text(1)),
                           json_quote(fields.text(2)), json_quote(fields.text(3)),
                           labels_json(documents.labels, row),
                           meta == "null" ? "" : fmt::format(R"(,"meta":{})", meta)));
  }
  file.finish();
}

void export_data(Job& job) {
  const Format chosen = format_of(job.options);
  refuse_idle_options(job.options, chosen);
  const std::string path = job.options.text(option::export_path);
  if (chosen == Format::model && path == "-") fail("a model is written to a file; pass -o FILE.db");
  OutputFile file(path, job.store.path());
  file.replace_only(extensions[static_cast<std::size_t>(chosen)]);
  if (chosen == Format::model) return export_model(job, file);

  const std::shared_ptr<Dataset> documents =
      job.session().documents_where(document_condition(job.options));
  if (documents->rows() == 0) fail("no stored document matches; fstore info lists the splits");
  if (chosen == Format::libsvm) export_libsvm(job, documents, file);
  if (chosen == Format::mtx) export_matrix_market(job, documents, file);
  if (chosen == Format::fasttext) export_fasttext(job.db(), *documents, file);
  if (chosen == Format::jsonl) export_json_lines(job.db(), *documents, file);
  if (!file.is_stream())
    job.note(fmt::format("wrote {} to {}", counted(documents->rows(), "document"), path));
}

}  // namespace

std::string labels_json(const Labels& labels, std::size_t row) {
  std::vector<std::string> quoted;
  for (const std::uint32_t category : labels.of_row[row])
    quoted.push_back(json_quote(labels.categories[category]));
  return fmt::format("[{}]", join(quoted, ","));
}

Verb export_verb() {
  return {"export",
          "Write a feature matrix, the documents, or a store with one model and nothing else",
          "fstore export news.db --split train -o train.svm",
          {},
          {option::export_path, format, option::model, option::export_features,
           option::chosen_split, option::chosen_where, option::export_category},
          export_data};
}

}  // namespace fstore
