#include <doctest/doctest.h>

#include <csignal>
#include <filesystem>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/strings.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

constexpr int full_disk = 0;

#ifdef __SANITIZE_ADDRESS__
constexpr int kills_per_command = 6;
#else
constexpr int kills_per_command = 40;
#endif

constexpr const char* experiment = R"(
[parameters]
size = [10, 20]
[[select]]
name = "top{size}"
limit = "{size}"
[[train]]
name = "on{size}"
features = "top{size}"
[[table]]
name = "scores"
query = "SELECT model, micro_f1 FROM metrics ORDER BY 1"
)";

constexpr const char* state_query = R"(
SELECT count(*), total(text_hash % 1000) FROM documents UNION ALL
SELECT count(*), 0 FROM labels UNION ALL
SELECT count(*), total(checksum % 1000) FROM packed_occurrences UNION ALL
SELECT count(*), total(checksum % 1000) FROM model_chunks UNION ALL
SELECT feature_set, group_concat(term) FROM features GROUP BY 1 UNION ALL
SELECT model, micro_f1 || stale FROM metrics UNION ALL
SELECT name, options || stale FROM runs UNION ALL
SELECT name, rows FROM experiment_tables)";

/// A line that runs `fstore ARGUMENTS` under injector/injector.cpp.
std::string with_fault(int fault, std::size_t at, const std::string& arguments) {
  return fmt::format(
      "env --default-signal ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD={} FAULT={} "
      "FAULT_AT={} fstore {}",
      shell_word(build_path("tests/libfault_injector.so")), fault, at, arguments);
}

std::size_t changes_in(const Outcome& outcome) {
  return std::stol(outcome.err.substr(outcome.err.rfind("changes: ") + 9));
}

/// Runs one command on store/s.db again and again, each time from the same start.
class Trial : public Workspace {
 public:
  Trial(std::string command, bool has_store) : command_(std::move(command)) {
    write("old.csv", synthetic_csv({.documents = 60}));
    write("new.csv", synthetic_csv({.documents = 300, .seed = 2}));
    write("sizes.toml", experiment);
    write("state.sql", state_query);
    ok("mkdir start");
    if (has_store)
      ok("fstore ingest start/s.db old.csv && fstore select start/s.db best --limit 9 && "
         "fstore train start/s.db");
    ok("cp -r start store");
    before = state();
    changes = changes_in(attempt(0, 0));
    after = state();
    REQUIRE(before != after);
    REQUIRE(changes > 5);
  }

  Outcome attempt(int fault, std::size_t at) const {
    return run("rm -r store; cp -r start store; " + with_fault(fault, at, command_));
  }

  /// What the store holds, if `check` passes; otherwise what that said.
  std::string state() const {
    const Outcome outcome = run("fstore check store/s.db && fstore sql store/s.db state.sql");
    return outcome.status == 0 ? outcome.out : outcome.out + outcome.err;
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& file : std::filesystem::directory_iterator(path("store")))
      names.insert(file.path().filename());
    return names;
  }

  std::string before;
  std::string after;
  std::size_t changes;

 private:
  std::string command_;
};

const std::set<std::string> one_file{"s.db"};

const std::pair<const char*, bool> single_steps[] = {{"ingest store/s.db new.csv", false},
                                                     {"ingest store/s.db new.csv --prefix n", true},
                                                     {"select store/s.db best --limit 300", true},
                                                     {"train store/s.db --learner bayes", true}};

}  // namespace

TEST_CASE("a killed command leaves the state before it or after it") {
  Random random(1);
  for (const auto& step : single_steps) {
    const Trial trial(step.first, step.second);
    for (int kill = 0; kill < kills_per_command; ++kill) {
      const std::size_t at = 1 + random.below(trial.changes);
      INFO(step.first, " at ", at);
      CHECK(trial.attempt(SIGKILL, at).status == 128 + SIGKILL);
      const std::string state = trial.state();
      CHECK_MESSAGE((state == trial.before || state == trial.after), state);
      if (step.second) CHECK(trial.files() == one_file);
    }
  }
}

TEST_CASE("a killed experiment leaves a sound store, and running it again finishes it") {
  Random random(2);
  const Trial trial("run store/s.db sizes.toml", true);
  for (int kill = 0; kill < kills_per_command; ++kill) {
    const std::size_t at = 1 + random.below(trial.changes);
    CAPTURE(at);
    CHECK(trial.attempt(SIGKILL, at).status == 128 + SIGKILL);
    trial.ok("fstore check store/s.db && fstore run store/s.db sizes.toml");
    CHECK(trial.state() == trial.after);
  }
}

TEST_CASE("Ctrl-C undoes the command, and leaves one file or none") {
  for (const auto& step : single_steps) {
    const Trial trial(step.first, step.second);
    for (const std::size_t at : {std::size_t{1}, trial.changes / 2, trial.changes - 3}) {
      INFO(step.first, " at ", at);
      const int signal = at == 1 ? SIGTERM : SIGINT;
      const Outcome outcome = trial.attempt(signal, at);
      CHECK(outcome.status == 128 + signal);
      CHECK(contains(outcome.err, "interrupted"));
      const std::set<std::string> files = trial.files();
      const std::string state = trial.state();
      CHECK((state == trial.before || state == trial.after));
      CHECK(files == (step.second || state == trial.after ? one_file : std::set<std::string>()));
    }
  }
}

TEST_CASE("Ctrl-C stops a command that is waiting for input") {
  const Workspace here;
  here.write("rows.csv", synthetic_csv({.documents = 2000}));
  // More than a pipe holds, so the command has started reading by the time that cat ends.
  CHECK(here.run("mkfifo in; env --default-signal fstore ingest s.db - <in & exec 3>in; cat "
                 "rows.csv >&3; kill -INT $!; wait $!")
            .status == 128 + SIGINT);
  CHECK(here.ok("ls").out == "in\nrows.csv\n");
}

TEST_CASE("Ctrl-C leaves no part of an export") {
  const SyntheticStore here;
  here.ok("fstore train s.db");
  // The export stops at the named pipe, with the matrix still unfinished.
  CHECK(here.run("mkfifo m.svm.rows.jsonl; env --default-signal fstore export s.db -o m.svm &\n"
                 "until compgen -G '*.draft'; do kill -0 $! || exit; sleep 0.01; done\n"
                 "kill -INT $!; wait $!")
            .status == 128 + SIGINT);
  CHECK(here.ok("ls").out == "d.csv\nm.svm.rows.jsonl\ns.db\n");
}

TEST_CASE("a full disk fails the command, unless it had committed") {
  Random random(3);
  for (const auto& step : single_steps) {
    const Trial trial(step.first, step.second);
    for (int round = 0; round < 4; ++round) {
      const std::size_t at = 1 + random.below(trial.changes);
      INFO(step.first, " at ", at);
      const Outcome outcome = trial.attempt(full_disk, at);
      CHECK_MESSAGE((outcome.status == 0 || contains(outcome.err, "make room")), outcome.err);
      CHECK(trial.state() == (outcome.status == 0 ? trial.after : trial.before));
      CHECK(trial.files().size() == std::size_t{step.second || outcome.status == 0});
    }
  }
}

TEST_CASE("output that cannot be written is an error, and a closed pipe a quiet end") {
  const Workspace here;
  here.ok("fstore ingest s.db - && fstore train s.db", synthetic_csv({.documents = 2000}));
  for (const std::string line :
       {"fstore sql s.db 'SELECT * FROM documents'", "fstore export s.db --format jsonl"}) {
    const Outcome piped = here.run(line + " | head -1");
    CHECK(piped.status == 128 + SIGPIPE);
    CHECK(piped.err == "");
    CHECK(contains(here.run(line + " >/dev/full").err, "No space left"));
  }
  here.write("m.svm", "the old export");
  CHECK(here.run("ulimit -f 20; fstore export s.db -o m.svm").status == 1);
  CHECK(here.ok("ls; cat m.svm").out == "m.svm\ns.db\nthe old export");
}

TEST_CASE("adding a document takes about as many writes in a large store as in a small one") {
  const auto writes = [](std::size_t documents) {
    const Workspace here;
    here.write("one.csv", "id,text,label\nnew,a new text,c0\n");
    here.ok("fstore ingest s.db -", synthetic_csv({.documents = documents}));
    return changes_in(here.ok(with_fault(0, 0, "ingest s.db one.csv")));
  };
  CHECK(writes(5000) < writes(50) * 5 / 4);
}

// The sanitizer reserves far more address space than the cap.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("input that never ends is refused at its limit, within 1 GiB") {
  const Workspace here;
  const std::pair<std::string, std::string> cases[] = {
      {R"(echo 'text,label'; echo -n '"'; yes 'a long quote')", "100 MB"},
      {R"(echo -n '{"text": "a", "label": '; yes '[' | tr -d '\n')", "100"}};
  for (const auto& input : cases) {
    const Outcome outcome = here.run("{ " + input.first +
                                     "; } | (ulimit -v 1048576; fstore ingest s.db - --threads 2)");
    CHECK(outcome.status == 1);
    CHECK_MESSAGE(contains(outcome.err, input.second), outcome.err);
    CHECK(here.ok("ls").out == "");
  }
}

TEST_CASE("under any limit on memory, a command works or says why not and loses nothing") {
  const Trial trial("ingest store/s.db new.csv --prefix n", true);
  std::set<int> statuses;
  for (int limit = 40'000; !statuses.contains(0) && limit < 4'000'000; limit += limit / 50) {
    CAPTURE(limit);
    const std::string limited = fmt::format("ulimit -v {}; fstore ", limit);
    if (trial.run(limited + "--version").status != 0) continue;  // its libraries do not fit
    const Outcome outcome = trial.run("rm -r store; cp -r start store; " + limited +
                                      "ingest store/s.db new.csv --prefix n");
    statuses.insert(outcome.status);
    CHECK_MESSAGE((outcome.status == 0 || contains(outcome.err, "out of memory")), outcome.err);
    CHECK(trial.files() == one_file);
    CHECK(trial.state() == (outcome.status == 0 ? trial.after : trial.before));
  }
  CHECK(statuses == std::set{0, 1});
}
#endif
