#include "base/embedded.h"
#include "jobs/verb.h"
#include "store/runs.h"

namespace fstore {

namespace {

void info(Job& job) {
  Query query = job.db().query(embedded("queries/info.sql"));
  query.set(":stale_models", stale_models(job.db())).send_to(job.rows);
}

}  // namespace

Verb info_verb() {
  return {"info",
          "List what the store holds, and what is older than its data",
          "fstore info news.db",
          {},
          {},
          info};
}

}  // namespace fstore
