#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fstore {

constexpr std::size_t npos = std::string_view::npos;

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

/// Removes ASCII white space from both ends.
std::string_view trim(std::string_view text);

/// Replaces each run of ASCII white space with one space.
std::string collapse_spaces(std::string_view text);

template <class Strings>
std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& piece : pieces) {
    if (!first) text += separator;
    text += piece;
    first = false;
  }
  return text;
}

/// Whether `word` is one of the space-separated `words`.
bool is_one_of(std::string_view word, std::string_view words);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// "2,500"
std::string with_commas(std::size_t count);

/// "1 document", "2,500 documents". The plural defaults to the singular with an s.
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = "");

/// Quotes the text, if necessary, for use as one shell argument.
std::string shell_word(std::string_view word);

/// The name in double quotes, safe to put in SQL.
std::string quote_name(std::string_view name);

/// The text as an SQL string literal.
std::string quote_text(std::string_view text);

/// For a message: "a, b and 7 more".
std::string some_of(const std::vector<std::string>& names, std::size_t shown = 12);

/// A file's bytes. Throws if it cannot be read.
std::string read_file(const std::string& path);

}  // namespace fstore
