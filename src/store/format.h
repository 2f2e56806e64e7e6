#pragma once

#include "store/database.h"

namespace fstore {

constexpr std::int64_t application_id = 0x46535452;  // "FSTR"
constexpr std::int64_t format_version = 2;

/// Whether the database has nothing in it at all.
bool is_blank(Database db);

/// The store's format version, or 0 if the database is not a store. A store restored from a dump
/// has lost its `application_id` and `user_version`, so it is recognised by its tables.
std::int64_t format_of(Database db);

inline bool is_store(Database db) { return format_of(db) != 0; }

/// Returns the format. Throws unless the database is a store whose format this build knows.
std::int64_t require_store(Database db);

/// Whether a store has an older format, or lacks its `application_id` or `user_version`.
bool needs_upgrade(Database db);

/// Sets `application_id` and `user_version` to those of the current format.
void mark_format(Database db);

/// Creates the schema in a blank database, inside the caller's transaction.
void create_store(Database db);

}  // namespace fstore
