#pragma once

#include <span>
#include <string>

#include "base/options.h"
#include "store/connection.h"

// Finding, reading and deleting rows of `documents`. DocumentWriter adds them.

namespace fstore {

/// A filter on the stored documents. With neither field set, it selects all of them.
struct DocumentChoice {
  std::optional<std::string> split;
  std::optional<std::string> where;

  OptionList options();
  bool any() const { return split || where; }

  /// For `Session::documents_where`.
  std::string condition() const;
};

/// Throws if the split has no document, unless it is `unlabelled`, which is often empty.
void require_split(Connection& db, const std::string& name);

/// The string views are valid until the next call to the DocumentReader.
struct StoredDocument {
  std::int64_t id;
  std::string_view key;  // the id, if the document has no key
  std::string_view split, title, text;
  std::optional<std::string_view> meta;
  bool no_category;
};

class DocumentReader {
 public:
  explicit DocumentReader(Connection& db);
  StoredDocument operator[](std::int64_t id);

 private:
  Statement row_;
};

/// The first column of each row.
std::vector<std::int64_t> ids_from(Statement rows);
std::vector<std::int64_t> all_document_ids(Connection& db);
std::optional<std::int64_t> id_of_key(Connection& db, std::string_view key);

/// Every category in the store, in byte order.
std::vector<std::string> all_categories(Connection& db);

/// The sum of all the texts' hashes.
std::uint64_t texts_digest(Connection& db);

/// Recomputes `text_hash` and `copy_hash` for the given documents.
void hash_texts(Connection& db, std::span<const std::int64_t> ids);

/// Fills in `copy_hash` for a format 1 store. `text_hash` is left alone, for `check` to verify.
void hash_copies(Connection& db);

/// How many of the documents just added are copies of earlier ones.
std::size_t count_known_texts(Connection& db, std::span<const std::int64_t> added);

}  // namespace fstore
