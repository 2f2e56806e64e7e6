#include <fmt/format.h>

#include <set>

#include "base/embedded.h"
#include "jobs/verb.h"
#include "store/runs.h"

namespace fstore {

namespace {

constexpr Flag sizes{"sizes", "N,M", "Judge the best N terms, the best M, and so on"};

void judge(Job& job) {
  id_of(job.db(), feature_set_kind, job.arguments[0]);
  note_if_stale(job, feature_set_kind, job.arguments[0]);
  Query query = job.db().query(embedded("queries/judge_set.sql"));
  query.set(":set", job.arguments[0]);
  if (job.options.has(sizes)) {
    std::set<std::int64_t> numbers;
    for (const Options& one : job.options.each(sizes))
      numbers.insert(one.integer(sizes, 1, 2'000'000'000));
    query.set(":sizes", fmt::format("[{}]", fmt::join(numbers, ",")));
  }
  query.send_to(job.rows);
}

}  // namespace

Verb judge_verb() {
  return {"judge",
          "Show how far phrases get into a feature set, and what its terms are like",
          "fstore judge news.db best --sizes 250,1000,2000",
          {{"SET", "A feature set"}},
          {sizes},
          judge};
}

}  // namespace fstore
