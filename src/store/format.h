#pragma once

#include "store/database.h"

namespace fstore {

constexpr std::int64_t application_id = 0x46535452;  // "FSTR"
constexpr std::int64_t format_version = 2;

/// Whether the database has nothing in it at all.
bool is_blank(Database db);

/// The store's format, or 0 if the database is not a store. One that was restored from a dump has
/// lost the marks in its header, and is known by its tables.
std::int64_t format_of(Database db);

inline bool is_store(Database db) { return format_of(db) != 0; }

/// Returns the format. Throws unless the database is a store whose format this build knows.
std::int64_t require_store(Database db);

/// Whether a store has an older format, or lacks the marks in its header.
bool needs_upgrade(Database db);

/// Marks the file's header as that of a store of the current format.
void mark_format(Database db);

/// Makes a store of a blank database, inside the caller's transaction.
void create_store(Database db);

}  // namespace fstore
