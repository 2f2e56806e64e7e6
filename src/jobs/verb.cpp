#include "jobs/verb.h"

#include "store/runs.h"

namespace fstore {

void note_if_stale(const Job& job, const NamedKind& kind, std::string_view name) {
  if (is_stale(job.db(), kind, name)) {
    job.note(fmt::format("the {} '{}' is older than its data; fstore {} makes it anew", kind.noun,
                         name, kind.verb));
  }
}

}  // namespace fstore
