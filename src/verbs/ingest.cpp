#include "api/ingest.h"

#include "store/splits.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

void run_ingest(Invocation& call, const IngestOptions& options) {
  IngestResult result = ingest(call.store, call.arguments, options);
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
                     ingest_access})};
}

}  // namespace fstore
