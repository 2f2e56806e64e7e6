#include "read/dialect.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/strings.h"
#include "read/columns.h"
#include "read/header.h"

namespace fstore::reading {

namespace {

constexpr std::size_t sample_rows = 200;

/// Whether the cells are unlikely to be a sentence split at commas, such as "Review, please".
bool is_clear_header(const Cells& cells) {
  return usual_names(cells) > 1 ||
         std::ranges::none_of(cells, [](auto& cell) { return cell.starts_with(' '); });
}

DialectFit measure(std::string_view text, bool last, const Dialect& dialect,
                   const Settings& settings) {
  DialectFit fit{dialect};
  std::map<std::size_t, std::size_t> rows_by_width;
  std::size_t& rows = fit.rows;
  std::size_t clear_width = 0;
  std::size_t header_row = 0;
  std::size_t fitting = 0;  // rows below the header that have its width
  for (Cells cells; !text.empty() && rows < sample_rows;) {
    const RowScan scan = scan_row(text, last, dialect, cells);
    if (scan.status == RowStatus::cut_short) break;
    if (scan.status != RowStatus::complete) {
      ++rows;
      text.remove_prefix(std::min(text.find(dialect.line_end), text.size() - 1) + 1);
      continue;
    }
    text.remove_prefix(scan.size);
    if (filled(cells) == 0) continue;
    fitting += cells.size() == clear_width ? 1 : 0;
    if (++rows <= max_title_rows && cells.size() > 1 && !fit.has_header) {
      // An update may have ids and no text.
      const bool names_id = settings.updating && std::ranges::any_of(cells, [&](auto& cell) {
                              return may_be_id(cell, &cell - cells.data(), settings);
                            });
      fit.has_header = !settings.no_header && (names_id || names_text(cells, settings));
      header_row = rows;
      if (fit.has_header && is_clear_header(cells)) clear_width = cells.size();
    }
    ++rows_by_width[cells.size()];
  }
  fit.is_clear_table =
      clear_width > 0 && (fitting > 0 || !last) && fitting + 1 > 0.7 * (rows - header_row + 1);
  for (const auto& [width, count] : rows_by_width) {
    const double share = static_cast<double>(count) / rows;
    if (width > 1 && share > fit.regularity)
      std::tie(fit.regularity, fit.width) = std::pair(share, width);
  }
  return fit;
}

/// Whether quotes are plain text: some field has a bare quote that a CSV writer would have escaped,
/// and no field needs quoting.
bool quotes_are_text(std::string_view text, bool last, const Dialect& dialect) {
  bool bare = false;
  for (Cells cells, literal; !text.empty();) {
    const RowScan scan = scan_row(text, last, dialect, cells);
    if (scan.status != RowStatus::complete) break;
    scan_row(text, last, {dialect.delimiter, '\0', dialect.line_end}, literal);
    if (cells.size() != literal.size() || count_lines(text.substr(0, scan.size - 1)) > 0)
      return false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].find(dialect.quote) == std::string::npos) continue;
      if (cells[i] != literal[i]) return false;
      bare = true;
    }
    text.remove_prefix(scan.size);
  }
  return bare;
}

/// Whether apostrophes enclose every field of the first row.
bool is_all_in_apostrophes(std::string_view text, const Dialect& dialect) {
  const std::string_view row = trim(text.substr(0, text.find(dialect.line_end)));
  const std::string joint{'\'', dialect.delimiter, '\''};
  return row.starts_with('\'') && row.find(joint) != row.npos;
}

}  // namespace

DialectFit fit_dialect(Input& text, const Settings& settings, char usual) {
  const std::string_view sample = text.sample();
  const bool last = text.ended() && sample.size() == text.view().size();
  const char line_end = line_end_of(sample);
  const auto fit_with = [&](char delimiter, char quote) {
    const bool lenient = delimiter == '\t' && !settings.quote;
    return measure(sample, last, {delimiter, quote, line_end, lenient, settings.backslash_escapes},
                   settings);
  };
  const auto rank = [](const DialectFit& fit) { return std::pair(fit.has_header, fit.regularity); };

  DialectFit best = fit_with(settings.delimiter.value_or(usual), settings.quote.value_or('"'));
  for (const char delimiter : {'\t', ',', ';', '|'}) {
    if (settings.delimiter.value_or(delimiter) != delimiter) continue;
    for (const char quote : {settings.quote.value_or('"'), settings.quote.value_or('\'')}) {
      if (rank(best) == std::pair(true, 1.0)) break;
      const DialectFit fit = fit_with(delimiter, quote);
      // An unusual dialect needs stronger evidence than a few rows.
      const bool unusual =
          (quote == '\'' && !settings.quote) || (delimiter == '|' && !fit.has_header);
      const bool believable =
          !unusual || fit.regularity > 0.95 || is_all_in_apostrophes(sample, fit.dialect);
      if (!believable || rank(fit) <= rank(best)) continue;
      // Accept ' as the quote only if it beats no quoting; it may just hide a broken double quote.
      if (quote != '\'' || settings.quote || rank(fit) > rank(fit_with(delimiter, '\0')))
        best = fit;
    }
  }
  if (!settings.quote && is_all_in_apostrophes(sample, best.dialect)) {
    const DialectFit fit = fit_with(best.dialect.delimiter, '\'');
    if (rank(fit) >= rank(best)) best = fit;
  }
  if (best.dialect.lenient && quotes_are_text(sample, last, best.dialect))
    best.dialect.quote = '\0';

  // Under a header of one column, commas are part of the text.
  Cells first;
  if (!best.has_header && !settings.delimiter && !settings.no_header &&
      scan_row(sample, last, best.dialect, first).status == RowStatus::complete &&
      first.size() == 1 && names_text(first, settings)) {
    best.dialect.delimiter = '\0';
  }
  return best;
}

std::string quoting_that_reads(std::string_view start, std::string_view rest, bool last,
                               const Dialect& dialect, const Settings& settings) {
  Dialect escaped = dialect;
  escaped.backslashes = true;
  Dialect literal = dialect;
  literal.quote = '\0';
  for (const auto& [other, options] :
       {std::pair(escaped, "--backslash-escapes"), {literal, "--quote none"}}) {
    const DialectFit before = measure(start, false, other, settings);
    const DialectFit after = measure(rest, last, other, settings);
    if (before.regularity == 1 && after.regularity == 1 && before.width == after.width)
      return options;
  }
  return "";
}

}  // namespace fstore::reading
