#include "store/removals.h"

#include <charconv>
#include <string>
#include <vector>

#include "base/hash.h"
#include "base/strings.h"
#include "text/copies.h"

namespace fstore {

namespace {

std::optional<std::int64_t> salt_of(Connection& db) {
  return db.integer("SELECT salt FROM removal_salt");
}

/// Hashes a key, a content digest, or both. Pass "" or 0 for the part that is not used.
std::uint64_t salted(std::int64_t salt, std::string_view key, std::uint64_t content) {
  return hash_bytes(fmt::format("{:016x}{}", content, key), salt);
}

}  // namespace

void remove_documents(Connection& db, std::span<const std::int64_t> ids) {
  if (!salt_of(db)) db.run("INSERT INTO removal_salt VALUES (random())");
  const std::int64_t salt = salt_of(db).value_or(0);
  Statement read = db.query(
      "SELECT key, copy_hash, printf('%s %s', digest, earlier_digests) FROM documents WHERE id = "
      "?");
  Statement erase = db.query("DELETE FROM documents WHERE id = ?");
  Statement copy = db.query("SELECT 1 FROM documents WHERE copy_hash = ?");
  Statement record = db.query("INSERT OR IGNORE INTO removals VALUES (?)");
  const std::uint64_t no_text = hash_normalised({});
  for (const std::int64_t id : ids) {
    if (!read.with(id).next()) continue;
    const std::string key(read.text(0));
    const std::uint64_t copy_hash = read.integer(1);
    std::vector<std::uint64_t> contents{0, copy_hash};
    for (const std::string_view digits : split(read.text(2), " ")) {
      std::int64_t digest = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), digest);
      contents.push_back(digest);
    }
    read.reset();
    erase.with(id).run();
    if (!key.empty()) {
      for (const std::uint64_t content : contents) record.with(salted(salt, key, content)).run();
    }
    if (copy_hash != no_text && !copy.with(copy_hash).next())
      record.with(salted(salt, "", copy_hash)).run();
    copy.reset();
  }
}

Removals::Removals(Connection& db)
    : salt_(salt_of(db)),
      find_(db.query("SELECT count(*) FROM removals WHERE hash IN (?, ?, ?, ?)")),
      erase_(db.query("DELETE FROM removals WHERE hash IN (?, ?, ?, ?)")) {}

bool Removals::holds(const Incoming& row, bool by_key) {
  if (!salt_) return false;
  find_.with(salted(*salt_, row.key, row.digest), salted(*salt_, row.key, row.copy_hash),
             salted(*salt_, "", row.copy_hash),
             by_key ? std::optional(salted(*salt_, row.key, 0)) : std::nullopt);
  const bool found = find_.next() && find_.integer(0) != 0;
  find_.reset();
  return found;
}

void Removals::forget(const Incoming& row) {
  if (!salt_) return;
  erase_
      .with(salted(*salt_, row.key, row.digest), salted(*salt_, row.key, row.copy_hash),
            salted(*salt_, "", row.copy_hash), salted(*salt_, row.key, 0))
      .run();
}

}  // namespace fstore
