#include "render/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/strings.h"
#include "render/cells.h"

namespace fstore {

namespace {

using Escape = std::string (*)(const std::string&);

std::string markdown_text(const std::string& text) {
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = std::string_view(text).substr(i);
    // An underscore inside a word means nothing, and a bare address would become a link.
    if (std::string_view("\\`*[]<>|&~$@").find(text[i]) != npos || rest.starts_with(":/") ||
        (text[i] == '_' && !(is_word(i - 1) && is_word(i + 1))) ||
        (text[i] == '.' && std::string_view(text).substr(0, i).ends_with("www"))) {
      escaped += '\\';
    }
    escaped += text[i];
  }
  return escaped;
}

std::string latex_text(const std::string& text) {
  // After \\, a [ or a * would be read as its argument. Braces also part ligatures such as --.
  static const std::map<char, std::string_view> commands{{'\\', "\\textbackslash{}"},
                                                         {'^', "\\textasciicircum{}"},
                                                         {'~', "\\textasciitilde{}"},
                                                         {'<', "\\textless{}"},
                                                         {'>', "\\textgreater{}"},
                                                         {'|', "\\textbar{}"},
                                                         {'`', "\\textasciigrave{}"},
                                                         {'"', "\\texttt{\"}"},
                                                         {'[', "{[}"},
                                                         {'*', "{*}"}};
  std::string escaped;
  for (const char letter : text) {
    if (const auto command = commands.find(letter); command != commands.end()) {
      escaped += command->second;
      continue;
    }
    if (std::string_view("{}$&#_%").find(letter) != npos) escaped += '\\';
    if (letter == '-' && escaped.ends_with('-')) escaped += "{}";
    escaped += letter;
  }
  return escaped;
}

std::string latex_number(const std::string& number) {
  if (number.ends_with("inf")) return fmt::format("${}$", replace_all(number, "inf", "\\infty"));
  const std::size_t e = number.find('e');
  if (e == npos) return number.starts_with('-') ? fmt::format("${}$", number) : number;
  return fmt::format("${} \\times 10^{{{}}}$", number.substr(0, e),
                     std::stoi(number.substr(e + 1)));
}

struct Cells {
  std::vector<std::vector<std::string>> lines;  // the heading first
  std::vector<bool> numeric;
};

Cells cells_of(const Table& table, int digits, Escape text, Escape number) {
  Cells cells{{{}}, std::vector<bool>(table.columns.size())};
  for (const std::string& column : table.columns)
    cells.lines[0].push_back(text(single_line(column)));
  for (const Row& row : table.rows) {
    std::vector<std::string>& line = cells.lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool is_number = cell_number(row[i]).has_value();
      if (is_number) cells.numeric.at(i) = true;
      line.push_back((is_number ? number : text)(single_line(cell_text(row[i], ", ", digits))));
    }
  }
  return cells;
}

}  // namespace

std::string to_markdown(const Table& table, int digits) {
  Cells cells = cells_of(table, digits, markdown_text, markdown_text);
  std::vector<std::string>& rule = *cells.lines.emplace(cells.lines.begin() + 1);
  for (const bool numeric : cells.numeric) rule.emplace_back(numeric ? "---:" : "---");
  std::string text;
  for (const auto& line : cells.lines) text += fmt::format("| {} |\n", join(line, " | "));
  return text;
}

std::string to_latex(const Table& table, int digits) {
  const Cells cells = cells_of(table, digits, latex_text, latex_number);
  std::string text = "\\begin{tabular}{";
  for (const bool numeric : cells.numeric) text += numeric ? 'r' : 'l';
  text += "}\n\\hline\n";
  for (const auto& line : cells.lines) {
    text += fmt::format("{} \\\\\n", join(line, " & "));
    if (&line == &cells.lines.front()) text += "\\hline\n";
  }
  return text + "\\hline\n\\end{tabular}\n";
}

}  // namespace fstore
