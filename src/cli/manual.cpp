#include "cli/manual.h"

#include "base/strings.h"
#include "base/version.h"
#include "cli/command_line.h"

namespace fstore {

namespace {

/// Escapes text so that troff prints it literally, even at the start of a line.
std::string troff(std::string_view text) {
  std::string escaped = replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
  escaped = replace_all(escaped, "|", "|\\:");  // a long list of choices may break there
  return "\\&" + replace_all(replace_all(escaped, "'", "\\(aq"), "\n", "\n\\&");
}

std::string option_paragraphs(const OptionList& options) {
  std::string page;
  for (const Option& option : options) {
    page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                        troff(replace_all(flags_of(option), ",", ", ")), troff(option.value),
                        troff(help_of(option)));
  }
  return page;
}

std::string verb_section(const Verb& verb) {
  std::string usage = fmt::format("{} DB", verb.name);
  std::string arguments;
  for (const Verb::Argument& argument : verb.arguments) {
    const std::string word = fmt::format("{}{}", argument.name, argument.repeats ? "..." : "");
    usage += argument.required ? " " + word : fmt::format(" [{}]", word);
    arguments += fmt::format(".TP\n\\fI{}\\fR\n{}\n", troff(argument.name), troff(argument.help));
  }
  return fmt::format(".SS {}\n{}.\n.IP\n{}\n{}{}", troff(usage), troff(verb.summary),
                     troff(verb.example), arguments, option_paragraphs(verb.options));
}

}  // namespace

std::string man_page() {
  std::string verbs;
  for (const Verb& verb : all_verbs()) verbs += verb_section(verb);
  return fmt::format(R"(.TH FSTORE 1 "" "fstore {}"
.nh
.ad l
.SH NAME
fstore \- a feature store for text classification in one SQLite file
.SH SYNOPSIS
.B fstore
.I VERB DB
[\fIARGUMENT\fR...] [\fIOPTION\fR...]
.SH DESCRIPTION
DB holds labelled texts, their features, and the models trained on them.
Results go to standard output, and messages to standard error.
In
.BR sqlite3 (1),
\fB.load fstore\fR adds the SQL functions.
.SH COMMON OPTIONS
{}.SH VERBS
{}.SH EXIT STATUS
0 on success, 1 on failure or if a check finds a fault, 2 if the command line is wrong.
.SH FILES
Under the prefix of the installation,
.I share/fstore
holds the cookbook of queries, the experiment files and a sample, and
.I share/doc/fstore
the full manual.
)",
                     fstore_version, option_paragraphs(CommonOptions().options()), verbs);
}

std::string bash_completion() {
  std::vector<std::string_view> verbs;
  std::string flag_cases;
  std::string choice_cases;
  for (const Verb& verb : all_verbs()) {
    verbs.push_back(verb.name);
    std::string flags = "--help";
    for (const Option& option : verb.options + CommonOptions().options()) {
      flags += fmt::format(" --{}", option.name);
      if (option.value.find('|') == option.value.npos) continue;
      choice_cases += fmt::format("      '{} --{}') words='{}' ;;\n", verb.name, option.name,
                                  replace_all(option.value, "|", " "));
    }
    flag_cases += fmt::format("      {}) words='{}' ;;\n", verb.name, flags);
  }
  return fmt::format(
      R"sh(# Bash completion for fstore, from fstore --completion. With no match, it offers files.
_fstore() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  else
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _fstore fstore
)sh",
      join(verbs, " "), flag_cases, choice_cases);
}

}  // namespace fstore
