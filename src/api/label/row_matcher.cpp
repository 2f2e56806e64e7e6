#include "api/label/row_matcher.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "base/json_value.h"
#include "read/names.h"
#include "store/column_names.h"
#include "text/copies.h"

namespace fstore {

namespace {

/// The numbers that a spreadsheet could have written as a cell.
struct NumberRange {
  long double low, high;
};

std::optional<NumberRange> numbers_written_as(std::string_view cell) {
  const std::string text = replace_all(cell, ",", ".");
  const std::optional<long double> value = number_in<long double>(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  // A spreadsheet keeps 15 digits, and may show fewer before an exponent.
  long double slack =
      std::abs(*value) < 1e15L ? 0 : std::pow(10.0L, std::floor(std::log10(std::abs(*value))) - 14);
  if (const std::size_t mark = text.find_first_of("eE"); mark != npos) {
    const std::size_t point = std::min(text.find('.'), mark - 1);
    const long double exponent = std::strtold(text.c_str() + mark + 1, nullptr);
    slack = std::max(slack, std::pow(10.0L, exponent - (mark - 1 - point)) / 2);
  }
  return NumberRange{*value - slack, *value + slack};
}

/// A text's ASCII letters and digits, which survive being saved in the wrong encoding.
std::string plain_letters(std::string_view text) {
  std::string letters;
  for (const unsigned char byte : text) {
    if (byte < 0x80 && std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  return letters;
}

bool is_among(const std::vector<std::int64_t>& ids, std::int64_t id) {
  return std::ranges::find(ids, id) != ids.end();
}

}  // namespace

RowMatcher::RowMatcher(Connection& db, std::string prefix)
    : db_(db),
      prefix_(std::move(prefix)),
      remembered_(load_column_names(db)),
      documents_(db),
      removals_(db),
      // Commands show a document that has no key by its id.
      by_key_(db.query("SELECT id FROM documents WHERE key = ?1 UNION ALL "
                       "SELECT id FROM documents WHERE id = ?1 AND key IS NULL")),
      by_text_(db.query("SELECT id FROM documents WHERE copy_hash = ? LIMIT 2")),
      has_text_(db.query("SELECT 1 FROM documents WHERE id = ? AND copy_hash = ?")) {}

bool RowMatcher::has_text_of(const Record& row, std::int64_t id) {
  if (trim(row.text).empty()) return false;
  const bool has = has_text_.with(id, hash_normalised({row.title, row.text})).next();
  has_text_.reset();
  return has;
}

/// Empty if the document was removed.
RowMatcher::Ids RowMatcher::with_document_id(const Record& row) {
  const double number = number_in<double>(row.key).value_or(0);
  if (const auto id = db_.integer("SELECT id FROM documents WHERE id = ?", number)) return {*id};
  if (!db_.integer("SELECT 1 FROM sqlite_sequence WHERE name = 'documents' "
                   "AND ?1 BETWEEN 1 AND seq AND ?1 = round(?1)",
                   number)) {
    fail(
        "{}: no stored document has the document_id '{}'; if the column holds the ids that you "
        "ingested, call it id",
        place_of(row), reading::excerpt(row.key));
  }
  ++removed_;
  return {};
}

RowMatcher::Ids RowMatcher::with_number(std::string_view id) {
  const std::optional<NumberRange> range = numbers_written_as(id);
  if (!range) return {};
  if (!numbers_) {
    numbers_.emplace();
    for (Statement row = db_.query("SELECT id, key FROM documents"); row.next();) {
      if (!row.text(1).starts_with(prefix_)) continue;
      const auto number = number_in<long double>(row.text(1).substr(prefix_.size()));
      if (number && std::isfinite(*number)) numbers_->emplace_back(*number, row.integer(0));
    }
    std::ranges::sort(*numbers_);
  }
  Ids ids;
  for (auto at = std::ranges::lower_bound(
           *numbers_, std::pair(range->low, std::numeric_limits<std::int64_t>::min()));
       at != numbers_->end() && at->first <= range->high; ++at)
    ids.push_back(at->second);
  return ids;
}

/// The document in the row's column `document_id`, if its key or its text bears that out.
std::optional<std::int64_t> RowMatcher::named_by_batch(const Record& row) {
  const auto meta = nlohmann::json::parse(row.meta, nullptr, false);
  if (!meta.is_object() || !meta.contains("document_id")) return std::nullopt;
  const nlohmann::json& cell = meta.at("document_id");
  const auto number = number_in<double>(cell.is_string() ? cell.get<std::string>() : dump(cell));
  const auto id =
      number ? db_.integer("SELECT id FROM documents WHERE id = ?", *number) : std::nullopt;
  if (!id) return std::nullopt;
  const std::string key(documents_[*id].key);
  const bool fits = row.key.empty() || key == prefix_ + row.key ||
                    (has_text_of(row, *id) && !id_of_key(db_, prefix_ + row.key)) ||
                    is_among(with_number(row.key), *id);
  return fits ? id : std::nullopt;
}

RowMatcher::Ids RowMatcher::candidates(const Record& row) {
  Ids with_text;
  if (!trim(row.text).empty()) {
    for (by_text_.with(hash_normalised({row.title, row.text})); by_text_.next();)
      with_text.push_back(by_text_.integer(0));
  }
  Ids found;
  const bool by_document_id = !row.key.empty() && is_keyed_by_document_id(row, remembered_);
  if (by_document_id) {
    found = with_document_id(row);
    if (found.empty()) return {};
  } else if (const auto id = named_by_batch(row)) {
    found = {*id};
  } else if (!row.key.empty() && by_key_.with(prefix_ + row.key).next()) {
    found = {by_key_.integer(0)};
    by_key_.reset();
  } else if (removals_.holds({prefix_ + row.key, 0, hash_normalised({row.title, row.text})},
                             true)) {
    ++removed_;
    return {};
  } else {
    found = with_number(row.key);
    if (found.empty()) found = with_text;
    if (found.empty() && row.key.empty())
      fail("{}: the row has no id; fill it in, or name the ids' column with --id", place_of(row));
    if (found.empty()) {
      fail(
          "{}: no stored document has the id '{}'; correct the id, pass the --prefix that it was "
          "ingested with, or add new documents with fstore ingest",
          place_of(row), reading::excerpt(row.key));
    }
  }
  if (with_text.empty()) return found;

  const auto has_other_text = [&](std::int64_t id) { return !has_text_of(row, id); };
  std::erase_if(found, has_other_text);
  if (found.empty() && !by_document_id) {
    found = with_number(row.key);
    std::erase_if(found, has_other_text);
  }
  if (found.empty()) {
    fail(
        "{}: the row has the id '{}' but the text of the document '{}', as if one column was "
        "sorted "
        "alone; if the ids are right, pass --text none",
        place_of(row), reading::excerpt(row.key), reading::excerpt(documents_[with_text[0]].key));
  }
  return found;
}

void RowMatcher::compare_texts(const Record& row, std::int64_t id) {
  const std::string given = plain_letters(row.text);
  if (given.empty()) return;
  const StoredDocument stored = documents_[id];
  const std::string whole = plain_letters(stored.title) + plain_letters(stored.text);
  ++texts_;
  // The row may show only a part of the text, or add a remark to it.
  if (whole.find(given) != npos || (!whole.empty() && given.find(whole) != npos)) return;
  if (other_texts_++ == 0) first_other_text_ = place_of(row);
}

std::optional<std::int64_t> RowMatcher::find(const Record& row) {
  const Ids found = candidates(row);
  if (found.empty()) return std::nullopt;
  if (found.size() > 1 && row.key.empty())
    fail("{}: the row has no id, and several documents have its text; add a column of ids",
         place_of(row));
  if (found.size() > 1) {
    const std::string first(documents_[found[0]].key);
    fail(
        "{}: the id '{}' could be '{}' or '{}'; a spreadsheet may have rounded it, so format the "
        "ids as text",
        place_of(row), reading::excerpt(row.key), reading::excerpt(first),
        reading::excerpt(documents_[found[1]].key));
  }
  if (!row.key.empty() && documents_[found[0]].key != prefix_ + row.key)
    ++(is_keyed_by_document_id(row, remembered_) ? numbered_ : altered_ids_);
  compare_texts(row, found[0]);
  return found[0];
}

void RowMatcher::finish() const {
  if (other_texts_ >= 3 && 2 * other_texts_ > texts_) {
    fail(
        "{}: this row and {} have other texts than the documents with their ids; if the file is "
        "for "
        "this store and the ids are right, pass --text none",
        first_other_text_, counted(other_texts_ - 1, "other"));
  }
  if (other_texts_ != 0) {
    note("{} another text than the store, first at {}; the stored texts stay",
         counted(other_texts_, "row has", "rows have"), first_other_text_);
  }
  if (altered_ids_ != 0)
    note("matched {} by number or by text, as the store has no such key",
         counted(altered_ids_, "id"));
  if (numbered_ != 0)
    note("read document_id as the store's own numbers, as in a batch, and not as the ingested ids");
  if (removed_ != 0) note("passed over {} of removed documents", counted(removed_, "row"));
}

}  // namespace fstore
