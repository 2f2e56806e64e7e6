// Runs the examples of README.md and of every page in docs/. Each page gets a folder of its own
// that looks like the checkout, and holds support.db: the sample, with the default model. A block
// is treated by the words after its opening fence:
//
//   console          each "$ command" or "sqlite> statement" is run, and must print what follows
//                    it, if anything does; a line of "..." stands for the rest
//   console loosely  the same, for output that moves with the default model: numbers may differ by
//                    about 3%, and of a table only the heading and the first row are compared
//   sql, python      must run without an error
//   sh               is not run, but its fstore commands must name real verbs and options
//   ... no-run       is passed over, as is any other kind
//
// With FSTORE_REWRITE_DOCS=1, any output that is shown is replaced by what is printed now.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <regex>

#include "base/embedded.h"
#include "base/strings.h"
#include "cli/command_line.h"
#include "support/command.h"
#include "support/encoders.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

using Lines = std::vector<std::string>;

// Python, like the shell, is not built with the sanitizer, and pandas is slow to start under it.
#ifdef __SANITIZE_ADDRESS__
constexpr bool runs_python = false;
#else
constexpr bool runs_python = true;
#endif

Lines lines_of(std::string_view text) {
  const auto pieces = split(text, "\n");
  Lines lines(pieces.begin(), pieces.end());
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

Lines pages() {
  Lines names{"README.md"};
  for (const auto& file : std::filesystem::directory_iterator(source_path("docs"))) {
    if (file.path().extension() == ".md")
      names.push_back("docs/" + file.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::string page(const std::string& name) { return read_file(source_path(name)); }

struct Checkout : Workspace {
  Checkout() {
    for (const char* name : {"tools", "queries"})
      std::filesystem::create_symlink(source_path(name), path(name));
    std::filesystem::create_symlink(build_path(""), path("build"));
    ok("fstore ingest support.db tools/sample/support.csv && fstore train support.db");
  }
};

bool same_word(std::string_view shown, std::string_view printed, bool loosely) {
  if (shown == printed) return true;
  const auto is_number = [](std::string_view word) {
    return word.find_first_not_of("0123456789.,|-") == word.npos;
  };
  if (!loosely || !is_number(shown) || !is_number(printed)) return false;
  const double expected = std::atof(std::string(shown).c_str());
  return std::abs(expected - std::atof(std::string(printed).c_str())) <=
         0.02 + 0.03 * std::abs(expected);
}

bool agree(Lines shown, Lines printed, bool loosely) {
  const auto is_rule = [](const std::string& line) {
    return line.find_first_not_of("- ") == line.npos;
  };
  std::erase_if(shown, is_rule);
  std::erase_if(printed, is_rule);
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (shown[i] == "..." || (loosely && i == 2)) return true;
    if (i == printed.size()) return false;
    const std::string left = collapse_spaces(trim(shown[i]));
    const std::string right = collapse_spaces(trim(printed[i]));
    if (!std::ranges::equal(split(left, " "), split(right, " "),
                            [&](auto a, auto b) { return same_word(a, b, loosely); })) {
      return false;
    }
  }
  return shown.size() == printed.size();
}

/// Returns the block with the output that it has now.
Lines run_console(const Checkout& here, const Lines& block, bool loosely) {
  const auto is_prompt = [](const std::string& line) {
    return line.starts_with("$ ") || line.starts_with("sqlite> ");
  };
  Lines fresh;
  for (auto line = block.begin(); line != block.end();) {
    REQUIRE_MESSAGE(is_prompt(*line), *line);
    const bool is_sql = line->starts_with("sqlite> ");
    std::string command;
    do {
      fresh.push_back(*line);
      command += (is_sql ? line->substr(8) : command.empty() ? line->substr(2) : *line) + "\n";
    } while (++line != block.end() && (line->starts_with("   ...> ") || command.ends_with("\\\n")));
    const auto next = std::find_if(line, block.end(), is_prompt);
    const Lines shown(std::exchange(line, next), next);

    const std::string output =
        is_sql ? here.sql("support.db", ".mode column\n" + command) : here.ok(command).out;
    if (shown.empty()) continue;
    Lines printed = lines_of(output);
    CHECK_MESSAGE(agree(shown, printed, loosely), command, output);
    if (shown.back() == "..." && printed.size() >= shown.size()) {
      printed.resize(shown.size());
      printed.back() = "...";
    }
    for (const std::string& one : printed)
      fresh.push_back(one.substr(0, one.find_last_not_of(' ') + 1));
  }
  return fresh;
}

void check_names(const std::string& line) {
  if (!line.starts_with("fstore ") || line.starts_with("fstore -")) return;
  const auto words = split(std::string_view(line).substr(0, line.find_first_of("|#;&")), " ");
  const std::vector<Verb> verbs = all_verbs();
  const auto verb = std::ranges::find(verbs, words.at(1), &Verb::name);
  REQUIRE_MESSAGE(verb != verbs.end(), line);
  const OptionList options = verb->options + CommonOptions().options() + OptionList{{"help"}};
  for (const std::string_view word : words) {
    if (word.starts_with("--"))
      CHECK_MESSAGE(std::ranges::count(options, word.substr(2), &Option::name) != 0, line);
  }
}

Lines run_block(const Checkout& here, const std::string& kind, const Lines& block) {
  if (kind == "console" || kind == "console loosely")
    return run_console(here, block, kind != "console");
  const std::string text = join(block, "\n");
  if (kind == "sql") CHECK_NOTHROW(here.sql("support.db", text));
  if (kind == "python" && runs_python) CHECK_NOTHROW(here.ok("/usr/bin/python3 -", text));
  if (kind == "sh") std::ranges::for_each(block, check_names);
  return block;
}

/// The pages that download an encoder are tested apart, so that the others can run offline.
void run_pages(bool with_encoder) {
  const std::regex downloads(R"(\n\$ fstore .* --encoder )");
  for (const std::string& name : pages()) {
    if (std::regex_search(page(name), downloads) != with_encoder) continue;
    CAPTURE(name);
    const Checkout here;
    const Lines lines = lines_of(page(name));
    Lines fresh;
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      fresh.push_back(*line);
      if (!line->starts_with("```")) continue;
      const auto end = std::find(line + 1, lines.end(), "```");
      REQUIRE(end != lines.end());
      const Lines block = run_block(here, line->substr(3), {line + 1, end});
      fresh.insert(fresh.end(), block.begin(), block.end());
      fresh.push_back(*(line = end));
    }
    if (std::getenv("FSTORE_REWRITE_DOCS") != nullptr && fresh != lines)
      std::ofstream(source_path(name)) << join(fresh, "\n") << '\n';
  }
}

}  // namespace

TEST_CASE("the manual's examples run, and print what they show") { run_pages(false); }

TEST_CASE("the manual's examples of encoders run too" * needs_encoder("all-MiniLM-L6-v2") *
          unless_sanitized(needs_encoder("intfloat/e5-small-v2"))) {
  run_pages(true);
}

TEST_CASE("the README lists every page") {
  for (const std::string& name : pages())
    CHECK_MESSAGE((name == "README.md" || contains(page("README.md"), "(" + name + ")")), name);
}

TEST_CASE("every verb is in the tour, and has help with an example") {
  const Workspace here;
  for (const Verb& verb : all_verbs()) {
    const std::string call = "fstore " + std::string(verb.name) + " ";
    CAPTURE(call);
    CHECK(contains(page("docs/commands.md"), call));
    CHECK(contains(std::string(verb.example), call));
    CHECK(contains(here.ok(call + "--help").out, std::string(verb.example)));
  }
}

TEST_CASE("every SQL function and view has a call in the reference") {
  std::string calls;
  for (const std::string& line : lines_of(page("docs/sql.md")))
    if (line.starts_with("sqlite> ") || line.starts_with("   ...> ")) calls += line + " ";
  const Lines names =
      lines_of(Checkout().sql("support.db",
                              "SELECT name FROM pragma_function_list WHERE name GLOB 'fs_*' UNION "
                              "SELECT name FROM pragma_module_list WHERE name GLOB 'fs_*' UNION "
                              "SELECT name FROM sqlite_schema WHERE type = 'view'"));
  CHECK(names.size() > 40);
  for (const std::string& name : names) {
    CHECK_MESSAGE(std::ranges::any_of(std::string_view("( ;"),
                                      [&](char next) { return contains(calls, name + next); }),
                  name);
  }
}

TEST_CASE("every query of the cookbook is listed, and gives the same rows in the shell") {
  const Checkout here;
  // So that there are mistakes to list, and labels that go together.
  here.plain_sql(
      "support.db",
      "UPDATE labels SET category = 'fault' WHERE document_id % 8 = 0;"
      "INSERT OR IGNORE INTO labels SELECT id, 'urgent' FROM documents WHERE id % 3 = 0");
  std::size_t queries = 0;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with("queries/cookbook/")) continue;
    ++queries;
    CAPTURE(file.path);
    const std::string_view run = split(split(file.content, "-- Run:     fstore ").at(1), "\n")[0];
    const auto words = split(run, " ");
    CHECK(contains(page("docs/sql.md"), "`" + std::string(words.at(2)) + "`"));
    const std::vector<JsonRow> rows = here.rows(std::string(run));
    CHECK(!rows.empty());

    std::string script = ".mode json\n";
    for (const std::string_view value : std::span(words).subspan(3))
      script += ".param set :" + replace_all(value, "=", " ") + "\n";
    const std::vector<JsonRow> in_shell =
        Outcome{0, here.sql("support.db", script + ".read " + std::string(file.path))}.rows();
    REQUIRE(in_shell.size() == rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const auto& cell : rows[i]) {
        const Cell& other = in_shell[i].at(cell.first);
        CHECK(other.number == doctest::Approx(cell.second.number));
        if (other.number == 0 && other.text != "0.0") CHECK(other.text == cell.second.text);
      }
    }
  }
  CHECK(queries >= 12);
}
