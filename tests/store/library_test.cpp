#include <doctest/doctest.h>

#include "fstore.h"
#include "support/scratch.h"

using namespace fstore;
using namespace fstore::testing;

TEST_CASE("a function that writes starts a transaction, whatever came before it") {
  const Scratch here;
  const auto models = [&] {
    return Store(here.path("s.db"), {}).db().integer("SELECT count(*) FROM models").value_or(-1);
  };
  Store store(here.path("s.db"), {.may_create = true});
  ingest(store, {source_path("tools/sample/support.csv")});
  store.commit();
  train(store);
  store.roll_back();
  CHECK(models() == 0);
  train(store);
  store.commit();
  CHECK(models() == 1);
}
