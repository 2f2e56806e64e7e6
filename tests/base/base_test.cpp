#include <doctest/doctest.h>

#include <algorithm>
#include <thread>

#include "base/embedded.h"
#include "base/error.h"
#include "base/interner.h"
#include "base/options.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/strings.h"
#include "support/labels.h"

using namespace fstore;

TEST_CASE("strings are split, trimmed and counted") {
  CHECK(join(split(",a,,b,", ","), "/") == "/a//b/");
  CHECK(trim(" \t a b\r\n") == "a b");
  CHECK(collapse_spaces("a \n\t b c") == "a b c");
  CHECK(replace_all("aaa", "a", "aa") == "aaaaaa");
  CHECK(counted(1, "document") == "1 document");
  CHECK(counted(1'002'500, "category", "categories") == "1,002,500 categories");
}

TEST_CASE("a map of strings survives JSON, and other JSON is refused") {
  const StringMap map{{"a\"b", "line\nbreak\\"}, {"é", "中"}, {"", ""}};
  CHECK(string_map_from_json(to_json(map)) == map);
  CHECK(json_quote("a\xff") == "\"a\uFFFD\"");
  for (const char* json : {"", "[]", R"({"a": 1})"}) CHECK_THROWS(string_map_from_json(json));
}

TEST_CASE("an option is read as its kind, or refused by name") {
  struct Paint {
    int size = 5;
    std::optional<double> share;
    bool green = false;

    OptionList options() {
      static constexpr Choice<bool> colours[] = {{"red", false}, {"green", true}};
      return {number_option("size", "N", "", size, 1, 9),
              number_option("share", "X", "", share, 0, 1),
              choice_option("colour", "", green, colours)};
    }
  };
  for (const char* value : {"", "0", "10", "5x", "2.5"})
    CHECK_THROWS_WITH(parse_options<Paint>({{"size", value}}), doctest::Contains("size: expected"));
  CHECK_THROWS_AS(parse_options<Paint>({{"share", "nan"}}), OptionError);
  CHECK_THROWS_AS(parse_options<Paint>({{"sise", "1"}}), OptionError);
  CHECK_THROWS_WITH(parse_options<Paint>({{"colour", "blue"}}), doctest::Contains("red, green"));
  CHECK(parse_options<Paint>({{"colour", "green"}}).green);
  CHECK(format_options(Paint()) == StringMap{{"size", "5"}, {"colour", "red"}});
  CHECK(format_options(parse_options<Paint>({{"share", "0.50"}}))["share"] == "0.5");
}

TEST_CASE("an interner numbers strings as they come, and its views last") {
  Interner strings;
  const std::string_view first = strings[strings.add("0")];
  for (std::uint32_t i = 0; i < 10'000; ++i)
    REQUIRE(strings.add(std::to_string(i % 5000)) == i % 5000);
  CHECK(first == "0");
  CHECK(strings.find("4999") == 4999U);
  CHECK(!strings.find("5000"));
}

TEST_CASE("labels can be cut down to some rows or some categories") {
  const Labels labels = make_labels(3, {{0, 2}, {}, {2}});
  CHECK(labels.sizes() == Indices{1, 0, 2});
  CHECK(labels.members()[2] == Indices{0, 2});
  CHECK(!labels.single());
  CHECK(labels.select(Indices{2}).used_categories() == std::vector<std::string>{"102"});
  CHECK(labels.restricted_to({"102", "999"}).of_row == make_labels(2, {{0}, {}, {0}}).of_row);
}

TEST_CASE("a shuffle keeps its items, and depends on the seed alone") {
  const auto shuffled = [](std::uint64_t seed) {
    Indices rows = all_rows(50);
    Random(seed).shuffle(rows);
    return rows;
  };
  CHECK(shuffled(1) == shuffled(1));
  CHECK(shuffled(1) != shuffled(2));
  CHECK(std::ranges::is_permutation(shuffled(1), all_rows(50)));
}

TEST_CASE("parallel work covers each item once, and passes a failure on") {
  std::vector<int> visits(1003);
  parallel_ranges(visits.size(), 10, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++visits[i];
  });
  CHECK(visits == std::vector<int>(1003, 1));
  const auto work = [](std::size_t i) {
    if (i == 77) fail("item {}", i);
  };
  CHECK_THROWS_WITH(parallel_for(100, work), "item 77");
}

TEST_CASE("streamed batches are written in order, on the calling thread") {
  int read = 0;
  std::vector<int> written;
  const std::thread::id caller = std::this_thread::get_id();
  stream_batches<int>([&](int& batch) { return (batch = ++read) <= 5; },
                      [](int& batch) { batch *= batch; },
                      [&](int& batch) {
                        CHECK(std::this_thread::get_id() == caller);
                        written.push_back(batch);
                      });
  CHECK(written == std::vector{1, 4, 9, 16, 25});
}

TEST_CASE("every built-in query starts by saying what it does") {
  CHECK(embedded("queries/top_terms.sql").starts_with("-- Which terms"));
  for (const EmbeddedFile& file : embedded_files())
    if (file.path.starts_with("queries/"))
      CHECK_MESSAGE(file.content.starts_with("-- "), file.path);
}
