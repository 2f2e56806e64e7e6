#include "cli/label_prompt.h"

#include <sqlite3.h>

#include <algorithm>
#include <cstdio>

#include "api/label/labelling_session.h"
#include "api/output_file.h"
#include "cli/keyboard.h"
#include "cli/progress_line.h"

namespace fstore {

namespace {

using Names = std::vector<std::string>;

void show_line(std::string_view line) {
  wipe_progress();
  fmt::print(stderr, "{}\n", printable(line));
}

/// Shows the start of a text, and returns whether that was all of it.
bool show_text(std::string_view text, std::size_t most_bytes, std::size_t most_lines) {
  std::size_t size = std::min(text.size(), most_bytes);
  while (size < text.size() && size > 0 && !starts_code_point(text[size])) --size;
  std::size_t lines = 0;
  for (const std::string_view line : split(text.substr(0, size), "\n")) {
    if (trim(line).empty()) continue;
    if (lines++ == most_lines) return false;
    show_line("  " + collapse_spaces(trim(line)));
  }
  return size == text.size();
}

void show_choices(const Names& choices, const Names& marked) {
  for (std::size_t i = 0; i < choices.size(); ++i)
    show_line(fmt::format("  {} {} {}", i + 1,
                          std::ranges::count(marked, choices[i]) != 0 ? '*' : ' ', choices[i]));
}

std::optional<std::string> choice_for(std::optional<char> key, const Names& choices) {
  if (!key || *key < '1' || *key - '1' >= std::ssize(choices)) return std::nullopt;
  return choices[*key - '1'];
}

class LabelPrompt {
 public:
  explicit LabelPrompt(LabellingSession& session) : session_(session) {}

  void run() {
    for (bool goes_on = true; goes_on;) {
      const std::size_t fits = session_.fits();
      const std::optional<Question> question = session_.question();
      if (!question) return show_line("No unlabelled document is left to offer.");
      if (fits != 0 && session_.fits() != fits) show_line("Refitted the model.");
      keyboard_.discard_keys();  // they cannot answer a question that was not shown yet
      goes_on = ask(*question);
    }
  }

 private:
  static void show_question(const Question& question, std::size_t number) {
    show_line("");
    show_line(
        fmt::format("#{}, id {} ({})", number, question.key,
                    question.pick.at_random ? "chosen at random, for test" : "unsure, for train"));
    show_text(question.title, 300, 2);
    const bool is_whole = show_text(question.text, 1000, 10);
    if (!is_whole) show_line("  ...");
    show_line("");
    show_choices(question.choices, question.suggested);
    Names keys;
    if (!question.choices.empty())
      keys.emplace_back(question.multi_label ? "digit: mark or unmark" : "digit: choose");
    if (question.multi_label || !question.suggested.empty()) keys.emplace_back("Enter: take *");
    keys.emplace_back("/: type a name");
    if (question.multi_label) keys.emplace_back("n: none");
    if (!is_whole) keys.emplace_back("m: more");
    show_line(fmt::format("{}, s: skip, u: undo, q: quit", join(keys, ", ")));
  }

  /// A name that is no category needs another key, so that a typing error does not become one.
  std::optional<std::string> confirmed(const std::string& name) {
    if (auto known = session_.category_named(name)) return known;
    Names alike = session_.categories_like(name);
    alike.resize(std::min(alike.size(), LabellingSession::most_choices));
    show_choices(alike, {});
    show_line(fmt::format("'{}' is not a category. {}+: make it one, any other key: go back", name,
                          alike.empty() ? "" : "digit: choose, "));
    const std::optional<char> key = keyboard_.key();
    return key == '+' ? name : choice_for(key, alike);
  }

  /// Empty if the person goes back.
  Names typed_names(const Question& question) {
    std::fputs("name: ", stderr);
    const std::string line = keyboard_.line();
    Names names;
    for (const std::string_view part : split(line, "|")) {
      if (trim(part).empty()) continue;
      const std::optional<std::string> name = confirmed(std::string(trim(part)));
      if (!name) return {};
      if (std::ranges::count(names, *name) == 0) names.push_back(*name);
    }
    if (names.size() < 2 || question.multi_label) return names;
    show_line(
        "Several labels on a training document make models multi-label. +: save them, any other "
        "key: go back");
    return keyboard_.key() == '+' ? names : Names();
  }

  /// Runs a change, and returns whether it got the store's lock.
  static bool attempt(const std::function<void()>& change) {
    try {
      change();
      return true;
    } catch (const SqlError& error) {
      if (error.code != SQLITE_BUSY) throw;
      show_line("Not saved: another program is using the store. Try again.");
      return false;
    }
  }

  void save(const Names& labels) {
    attempt([&] {
      show_line(session_.answer(labels)
                    ? fmt::format("Saved: {}", labels.empty() ? "no category" : join(labels, ", "))
                    : "Not saved: another program has labelled or removed this document.");
    });
  }

  void undo() {
    if (session_.answered() == 0) return show_line("There is no answer to take back.");
    attempt([&] {
      show_line(session_.undo()
                    ? "Took back the last label."
                    : "The last change was not made here; fstore label --undo takes it back.");
    });
  }

  /// Returns false if the person quits.
  bool ask(const Question& question) {
    show_question(question, session_.answered() + 1);
    Names marked = question.suggested;
    while (true) {
      const char key = keyboard_.key().value_or('q');
      if (key == 'q') return false;
      if (key == 'm') show_text(question.text, npos, npos);
      Names chosen = key == '/' ? typed_names(question) : Names();
      if (const auto choice = choice_for(key, question.choices)) chosen = {*choice};

      if (key == 's') {
        session_.skip();
      } else if (key == 'u') {
        undo();
      } else if (key == Keyboard::enter && !marked.empty()) {
        save(marked);
      } else if (key == 'n' && question.multi_label) {
        save({});
      } else if (!chosen.empty() && !question.multi_label) {
        save(chosen);
      } else {
        for (const std::string& name : chosen) {
          if (std::erase(marked, name) == 0 || key == '/') marked.push_back(name);
        }
        if (!chosen.empty())
          show_line(fmt::format("Marked: {}", marked.empty() ? "nothing" : join(marked, ", ")));
        if (chosen.empty() && key == '/') show_question(question, session_.answered() + 1);
        continue;
      }
      return true;
    }
  }

  LabellingSession& session_;
  Keyboard keyboard_;
};

}  // namespace

void ask_for_labels(LabellingSession& session) { LabelPrompt(session).run(); }

}  // namespace fstore
