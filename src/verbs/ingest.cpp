#include "api/ingest.h"

#include "base/strings.h"
#include "read/names.h"
#include "store/splits.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

void show(const IngestSummary& summary) {
  for (const ColumnNames& columns : summary.columns) note("read {}", as_options(columns));
  constexpr std::ptrdiff_t at_each_end = 3;
  std::vector<std::string> sizes;
  for (const auto& [name, documents] : summary.categories)
    sizes.push_back(fmt::format("{} ({})", reading::excerpt(name), with_commas(documents)));
  if (std::ssize(sizes) > 2 * at_each_end + 1)
    sizes.insert(sizes.erase(sizes.begin() + at_each_end, sizes.end() - at_each_end), "...");
  if (!sizes.empty())
    note("{}: {}", counted(summary.categories.size(), "category", "categories"), join(sizes, ", "));
  if (const std::vector<std::string>& added = summary.new_categories; !added.empty())
    note("{} new to the store: {}", counted(added.size(), "category is", "categories are"),
         some_of(added));
  for (const std::string& doubt : summary.doubts) send_note(doubt);
}

void run_ingest(Invocation& call, const IngestOptions& options) {
  IngestResult result = ingest(call.store, call.arguments, options);
  show(result.summary);
  if (options.dry_run) send_note("this was a dry run, so nothing was stored");
  call.rows.begin({"added", "updated", "unchanged", "train", "test", "unlabelled", "categories"});
  Row row;
  for (const std::int64_t count :
       {result.added.size(), result.updated, result.unchanged, result.by_split["train"],
        result.by_split["test"], result.by_split[std::string(unlabelled_split)], result.categories})
    row.emplace_back(count);
  call.rows.add(row);
}

}  // namespace

std::vector<Verb> ingest_verbs() {
  return {make_verb(run_ingest,
                    {"ingest",
                     "Store labelled texts from files, folders or archives",
                     "fstore ingest news.db articles.csv --text body --label topic",
                     {{"PATH", "Files, folders or archives; - for standard input", true, true}},
                     Access::write,
                     /*creates=*/true})};
}

}  // namespace fstore
