#include <doctest/doctest.h>

#include "render/axis.h"
#include "render/markup.h"
#include "render/svg.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

Table table_with(std::vector<std::string> columns, std::vector<Row> rows) {
  Table table;
  table.columns = std::move(columns);
  table.rows = std::move(rows);
  return table;
}

}  // namespace

TEST_CASE("text stays text in Markdown and LaTeX") {
  const Table table = table_with(
      {"a_b", "n"}, {{"[x](y)|<b>\n_z_", -0.5}, {"\\input{x} 5% & $--", 1.5e-5}, {"é", Value()}});
  CHECK(to_markdown(table) == R"(| a_b | n |
| --- | ---: |
| \[x\](y)\|\<b\> \_z\_ | -0.5000 |
| \\input{x} 5% \& \$-- | 1.50e-05 |
| é |  |
)");
  CHECK(to_latex(table, 2) == R"(\begin{tabular}{lr}
\hline
a\_b & n \\
\hline
{[}x](y)\textbar{}\textless{}b\textgreater{} \_z\_ & $-0.50$ \\
\textbackslash{}input\{x\} 5\% \& \$-{}- & $1.50 \times 10^{-5}$ \\
é &  \\
\hline
\end{tabular}
)");
}

TEST_CASE("an axis has round ticks that cover its values") {
  const Axis axis = Axis::linear(0.812, 0.934);
  CHECK(axis.ticks.front().label == "0.80");
  CHECK(axis.ticks.back().label == "0.94");
  CHECK(axis.fraction(0.87) == doctest::Approx(0.5));
  CHECK(Axis::linear(1, 3, true).ticks.size() == 3);
  CHECK(Axis::linear(0, 0).fraction(0) == doctest::Approx(0.5));
  CHECK(Axis::log(10, 1000).fraction(100) == doctest::Approx(0.5));
}

TEST_CASE("a figure has a series for each value, and bars in proportion") {
  const Table table = table_with({"size", "by", "f1"}, {{20.0, "<a>", 1.0},
                                                        {10.0, "<a>", 0.5},
                                                        {10.0, "b\x01\xff", 0.25},
                                                        {20.0, "b\x01\xff", Value()}});
  Figure figure;
  figure.change("series=by,title=One, two");
  const Plot plot = plot_of(table, figure);
  CHECK(plot.title == "One, two");
  CHECK(!plot.bars);
  CHECK(plot.series.at(0).points.at(0).y == 0.5);
  CHECK(plot.series.at(1).points.size() == 1);

  figure.kind = "bar";
  const std::string svg = to_svg(table, figure);
  CHECK(contains(svg, ">&lt;a&gt;<"));
  CHECK(contains(svg, ">b \uFFFD<"));
  std::vector<double> widths;
  for (const std::string_view box : split(svg, "<rect x=")) {
    if (contains(std::string(box.substr(0, box.find('>'))), "height=\"9.0\""))
      widths.push_back(std::stod(std::string(split(box, "width=\"")[1])));
  }
  REQUIRE(widths.size() == 3);
  CHECK(widths[0] / widths[2] == doctest::Approx(4).epsilon(0.01));
  CHECK_THROWS_WITH(to_svg(table, {.x = "by", .y = "f1"}), doctest::Contains("several rows"));
}

TEST_CASE("every verb's rows can be a table or a figure for a paper") {
  const SyntheticStore here;
  CHECK(contains(here.refusal("train s.db --svg --figure y=nothing"), "a column 'nothing'"));
  CHECK(contains(here.ok("fstore train s.db --markdown").out, "| split | test |\n"));
  CHECK(contains(here.ok("fstore eval s.db --folds 2 --per-fold --latex").out, " & sd & "));
  CHECK(contains(here.ok("fstore eval s.db --per-category --svg").out, ">c3</text>"));
  here.write("e.toml", R"([[table]]
name = "t"
title = "Sizes"
figure = { x = "a", y = "c" }
query = "SELECT 1 AS a, 2 AS b, 3 AS c")");
  const std::string drawn = here.ok("fstore run s.db e.toml --svg").out;
  CHECK(contains(drawn, "<title>Sizes</title>"));
  CHECK(contains(drawn, ">c</text>"));
  CHECK(here.run("fstore info s.db --latex --csv").status == 1);
}

TEST_CASE("a table with no columns cannot be drawn") {
  CHECK_THROWS_WITH(to_svg(table_with({}, {Row()}), {}), "there are no columns to draw");
}

TEST_CASE("the figure of confusions has a bar for each of the largest 30") {
  const SyntheticStore here({.documents = 600, .categories = 40});
  here.ask("UPDATE labels SET category = 'c' || (document_id % 37) WHERE document_id % 3 = 0");
  here.ok("fstore train s.db");
  const std::vector<JsonRow> pairs = here.rows("eval s.db --confusions");
  REQUIRE(pairs.size() > 30);
  const std::string svg = here.ok("fstore eval s.db --confusions --svg").out;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    CHECK(contains(svg, fmt::format(">{} → {}<", pairs[i].at("category").text,
                                    pairs[i].at("predicted").text)) == (i < 30));
  }
}
