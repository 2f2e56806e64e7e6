#include "read/support.h"

using namespace fstore;
using namespace fstore::testing;

TEST_CASE("docs/input.md names every option, and its examples are true") {
  const std::string page = read_file(source_path("docs/input.md"));
  const auto says = [&](const std::string& text) { return page.find(text) != std::string::npos; };
  for (ReadOptions all; const Option& option : all.options())
    CHECK_MESSAGE(says("`--" + std::string(option.name)), option.name);

  const std::string error =
      read_one("posts.csv", "text,rude,spam\nyou fool,1,0\nbuy now,0,1\n").error;
  CHECK(says(error.substr(error.find("posts.csv"))));

  const Reading read = read_folder({{"README", "a"},
                                    {"train/good/1.txt", "b"},
                                    {"train/bad/2.txt", "c"},
                                    {"train/rude/2.txt", "c"},
                                    {"test/good/1.txt", "d"}});
  CHECK(read.records.size() == 3);
  for (const Record& record : read.records) {
    CHECK(says(fmt::format("key {}, label{} {}\n", record.key, record.labels.size() > 1 ? "s" : "",
                           join(record.labels, " and "))));
  }
}
