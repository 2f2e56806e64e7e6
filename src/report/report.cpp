#include "report/report.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/version.h"
#include "jobs/evaluation.h"
#include "jobs/output_file.h"
#include "report/contents.h"
#include "report/page.h"

namespace fstore {

namespace {

constexpr Flag output{"output", "FILE", "The page to write; - is standard output", "report.html"};
constexpr Flag model{option::model.name, "NAME",
                     "The model to look into; by default 'default', or else the best"};

void report(Job& job) {
  const std::string path = job.options.text(output);
  OutputFile file(path, job.store.path());
  file.replace_only(".html .htm");
  require_sound_predictions(job.db());
  nlohmann::json data =
      report_contents(job.session(), job.options.has(model) ? std::optional(job.options.text(model))
                                                            : std::nullopt);
  data["store"] = std::filesystem::path(job.store.path()).filename().string();
  data["version"] = fstore_version;
  const std::string page = render_page(data);
  file.write(page);
  file.finish();
  if (file.is_stream()) return;
  job.rows.begin({"file", "bytes"});
  job.rows.add({path, std::ssize(page)});
}

}  // namespace

Verb report_verb() {
  return {"report",
          "Write one web page on the collection, its models, its audit and its experiments",
          "fstore report news.db -o report.html",
          {},
          {output, model},
          report};
}

}  // namespace fstore
