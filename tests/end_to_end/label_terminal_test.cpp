#include <doctest/doctest.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "support/command.h"

using namespace fstore::testing;

namespace {

/// Runs `fstore label s.db` on a pseudo-terminal.
class LabelTerminal {
 public:
  explicit LabelTerminal(const Workspace& here)
      : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((master_ >= 0 && grantpt(master_) == 0 && unlockpt(master_) == 0));
    const std::string device = ptsname(master_);
    const std::string command = build_path("fstore");
    const std::string store = here.path("s.db");
    child_ = fork();
    if (child_ != 0) return;
    setsid();
    std::signal(SIGINT, SIG_DFL);
    const int terminal = open(device.c_str(), O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(terminal, stream);
    execl(command.c_str(), "fstore", "label", store.c_str(), "--json", nullptr);
    _exit(127);
  }

  ~LabelTerminal() {
    if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
    close(master_);
  }

  LabelTerminal(const LabelTerminal&) = delete;
  LabelTerminal& operator=(const LabelTerminal&) = delete;

  /// Types the keys, and returns what is shown up to the awaited text. By default that is the end
  /// of the next question.
  std::string press(const std::string& keys, const std::string& awaited = "q: quit") const {
    REQUIRE(write(master_, keys.data(), keys.size()) == std::ssize(keys));
    std::string shown;
    pollfd output{master_, POLLIN, 0};
    for (char byte = 0; !shown.ends_with(awaited); shown += byte) {
      const bool more = poll(&output, 1, 30'000) == 1 && read(master_, &byte, 1) == 1;
      REQUIRE_MESSAGE(more, "expected ", awaited, " after ", shown);
    }
    return shown;
  }

  int exit_status() {
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

  bool echoes() const {
    termios settings{};
    return tcgetattr(master_, &settings) == 0 && (settings.c_lflag & ECHO) != 0;
  }

 private:
  int master_;
  pid_t child_ = 0;
};

std::string key_asked_for(const std::string& shown) {
  const std::size_t start = shown.rfind(", id ") + 5;
  return shown.substr(start, shown.find(' ', start) - start);
}

}  // namespace

TEST_CASE("on a terminal each key press is saved, can be undone, and refits the model") {
  const Workspace here;
  ingest_sample(here);
  here.plain_sql("s.db",
                 "DELETE FROM labels WHERE document_id % 4; UPDATE documents SET split = NULL, "
                 "text = text || char(27) || '[2J'");
  const auto given = [&](const std::string& key) {
    return here.plain_sql(
        "s.db",
        "SELECT category FROM labels JOIN documents ON id = document_id WHERE key = '" + key + "'");
  };
  LabelTerminal terminal(here);
  const std::string first = terminal.press("");
  CHECK_FALSE(contains(first, "\033[2J"));
  CHECK_FALSE(terminal.echoes());
  const std::string key = key_asked_for(first);
  // The Delete key sends a 3, which must not choose the third category.
  CHECK(contains(terminal.press("\033[3~x2"), "Saved: billing"));
  CHECK(given(key) == "billing");
  CHECK(key_asked_for(terminal.press("u")) == key);
  CHECK(given(key).empty());

  CHECK(contains(terminal.press("/delivry\n", "go back"), "1   delivery"));
  const std::string skipped = key_asked_for(terminal.press("1"));
  CHECK(given(key) == "delivery");
  const std::string taken = key_asked_for(terminal.press("s"));
  CHECK(given(skipped).empty());

  // The store is not locked while the question waits.
  here.ok("fstore label s.db - --wait 0", "id,label\n" + taken + ",fault\n");
  CHECK(contains(terminal.press("1"), "Not saved"));
  CHECK(given(taken) == "fault");
  CHECK(contains(terminal.press("u"), "not made here"));

  std::string shown = terminal.press("/Caf\u00E9\u00E9\177\n+");
  CHECK(contains(shown, "Refitted"));
  CHECK(contains(shown, "3   Caf\u00E9"));
  std::size_t at_random = 0;
  for (int count = 0; count < 5; ++count) {
    const bool is_random = contains(shown, "chosen at random");
    at_random += is_random ? 1 : 0;
    if (is_random) CHECK_FALSE(contains(shown, "*"));
    shown = terminal.press(contains(shown, "Enter: take") ? "\r" : "1");
  }
  CHECK(at_random == 1);
  CHECK(contains(shown, "Refitted"));
  CHECK(
      contains(terminal.press("q", "}]"), R"("labelled":7,"changed":0,"unchanged":0,"skipped":1)"));
  CHECK(terminal.exit_status() == 0);
  CHECK(terminal.echoes());
  CHECK(
      here.plain_sql("s.db",
                     "SELECT count(*) FROM label_history WHERE origin = 'terminal' AND NOT undone "
                     "AND (chosen = 'random') = (split = 'test')") == "7");
}

TEST_CASE("on a terminal multi-label data takes several keys, and Ctrl-C loses nothing") {
  const SyntheticStore here({.multi_label = true});
  here.ok("fstore ingest s.db - --label none --split train",
          "id,text\na,one parrot\nb,two zebras\nc,three quokkas\n");
  LabelTerminal terminal(here);
  const std::string first = terminal.press("");
  std::string unmark_suggested;
  for (const char digit : {'1', '2', '3', '4'}) {
    if (contains(first, fmt::format("{} * c", digit))) unmark_suggested += digit;
  }
  CHECK(contains(terminal.press(unmark_suggested + "1242\n"), "Saved: c0, c3"));
  CHECK(contains(terminal.press("n"), "Saved: no category"));
  terminal.press("\003", "interrupted");
  CHECK(terminal.exit_status() == 128 + SIGINT);
  CHECK(terminal.echoes());
  CHECK(here.ask("SELECT new_labels FROM label_history ORDER BY step") == "c0|c3\n[]");
}

TEST_CASE("on a terminal labelling can start from no labels, and ends with the last document") {
  const Workspace here;
  here.ok("fstore ingest s.db - --label none", "red apples\ngreen pears\nblue cars\n");
  LabelTerminal terminal(here);
  terminal.press("");
  terminal.press("/fruit\n+");
  terminal.press("/other\n+");
  CHECK(contains(terminal.press("1", "}]"), R"("new_categories":["fruit","other"])"));
  CHECK(terminal.exit_status() == 0);
}

TEST_CASE("on a terminal only what was chosen for the question on the screen is saved") {
  const Workspace here;
  here.ok("fstore ingest s.db - --split train",
          "text,label\nred apples,a\nblue cars,b\ngreen pears,\nold vans,\nripe plums,\n");
  here.ok("fstore label s.db --rename a=b --rename b=c && fstore label s.db --rename c=d");
  here.plain_sql("s.db",
                 "INSERT INTO documents (text, split) VALUES ('new bikes', 'train'); "
                 "INSERT INTO labels VALUES (last_insert_rowid(), 'c')");
  LabelTerminal terminal(here);
  CHECK(contains(terminal.press(""), "c\r\n"));
  CHECK(contains(terminal.press("u"), "no answer to take back"));
  terminal.press("21");  // the 1 comes before the next question
  terminal.press("/b|d\n", "go back");
  terminal.press("x");
  terminal.press("/b|d\n+");
  terminal.press("q", "}]");
  CHECK(
      here.plain_sql(
          "s.db", "SELECT new_labels FROM label_history WHERE origin = 'terminal' ORDER BY step") ==
      "c\nb|d");
}
