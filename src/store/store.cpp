#include "store/store.h"

#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>

#include <filesystem>
#include <utility>

#include "read/confine.h"
#include "sql/functions.h"
#include "store/format.h"
#include "store/linked_sqlite.h"
#include "store/refresh.h"
#include "store/upgrade.h"

namespace fstore {

namespace fs = std::filesystem;

namespace {

void start_sqlite() {
  [[maybe_unused]] static const bool started = [] {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);  // memory statistics lock on every allocation
    sqlite3_config(SQLITE_CONFIG_URI, 0);        // never parse a path as a URI
    use_linked_sqlite();
    return true;
  }();
}

int stop_if_cancelled(void* /*unused*/) {
  try {
    check_cancelled();
    return 0;
  } catch (const std::exception&) {
    return 1;
  }
}

bool has_log(Connection& db) { return db.text("PRAGMA journal_mode") == "wal"; }

[[noreturn]] void no_such_store(const std::string& path) {
  fail("{0}: there is no such store; make it with fstore ingest {0} FILE", path);
}

bool is_behind(Connection& db) { return needs_upgrade(db) || has_edits(db); }

void bring_up_to_date(Connection& db) {
  upgrade_store(db);
  refresh(db);
}

}  // namespace

Store::Store(std::string path, Settings settings) : path_(std::move(path)), settings_(settings) {
  start_sqlite();
  std::error_code ignored;
  const bool exists = fs::exists(path_, ignored);
  if (!exists && !settings.may_create) no_such_store(path_);
  if (fs::is_directory(path_, ignored))
    fail("{}: expected a store as the first argument, found a folder", path_);
  try {
    open(fs::absolute(path_), SQLite::OPEN_READWRITE | (exists ? 0 : SQLite::OPEN_CREATE));
    if (create_if_blank(!exists)) return;
    require_store(db());
    accepted_ = true;
    begin(settings.access);
    if (settings.access == Access::as_found) return;
    if (!needs_upgrade(db())) require_triggers(db());
    writing_ ? bring_up_to_date(db()) : catch_up();
  } catch (...) {
    close();
    throw;
  }
}

Store::~Store() { close(); }

void Store::recover(const std::string& path, bool was_making_it) noexcept {
  try {
    if (!fs::exists(path)) return;
    Store store(path, {.access = Access::as_found, .may_create = true, .wait_seconds = 0});
    store.created_ = was_making_it && !store.accepted_;
  } catch (const std::exception&) {
    // The next command that opens the store will clean up.
  }
}

void Store::open(const std::string& file, int flags) {
  connection_ = with_sql_errors(
      [&] { return std::make_unique<Connection>(file, flags | SQLite::OPEN_NOMUTEX); });
  if (!file.empty()) waiter_.serve(db().getHandle());
  wait_as_usual();
  sqlite3_progress_handler(db().getHandle(), 1000, stop_if_cancelled, nullptr);
  confine(connection_->getHandle());
  // Make a misspelt "name" an error. By default, SQLite would read it as a string.
  sqlite3_db_config(connection_->getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  session_ = define_functions(db());
  db().run("PRAGMA foreign_keys = ON");
  db().run("PRAGMA secure_delete = ON");
}

bool Store::create_if_blank(bool is_new_file) {
  if (!is_blank(db())) return false;
  if (!settings_.may_create) no_such_store(path_);
  db().run("PRAGMA page_size = 16384");
  begin(Access::write);
  // While we waited for the lock, another process may have created the store or removed the file.
  int has_moved = 0;
  sqlite3_file_control(db().getHandle(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
  if (has_moved != 0) fail("{}: another process has just removed the file; try again", path_);
  if (!is_blank(db())) {
    commit();
    return false;
  }
  created_ = is_new_file;
  db().run("PRAGMA cache_spill = 1");  // nobody can be reading it yet
  create_store(db());
  return true;
}

void Store::wait_as_usual() { waiter_.allow(std::chrono::seconds(settings_.wait_seconds)); }

void Store::begin(Access access) {
  writing_ = access == Access::write;
  wait_as_usual();
  // Changes beyond 1 GiB go to the file before the commit, which keeps readers out from then on.
  if (writing_) db().run("PRAGMA cache_spill = -1048576");
  with_sql_errors([&] {
    using enum SQLite::TransactionBehavior;
    transaction_.emplace(db(), writing_ ? IMMEDIATE : DEFERRED);
  });
}

void Store::catch_up() {
  if (!is_behind(db())) return;
  if (try_writing()) {
    // A reading command must not wait long for other readers, but a commit waits for all of them.
    waiter_.allow(std::chrono::milliseconds(100));
    try {
      commit();
    } catch (const SqlError& refusal) {
      write_refusal_ = refusal.code;
    }
  }
  // A failed write may still hold its lock, which would prevent making the copy.
  roll_back();
  begin(Access::read);
  if (!is_behind(db())) return;
  work_on_copy();
  is_scratch_ = false;
}

void Store::start_repair() {
  if (is_copy_) {
    throw SqlError(write_refusal_ == 0 ? SQLITE_READONLY : write_refusal_,
                   "cannot write the store");
  }
  if (writing_) return;
  commit();
  begin(Access::write);
}

void Store::start_writing() {
  if (is_scratch_ || (writing_ && !is_copy_)) return;
  start_repair();
  bring_up_to_date(db());
}

bool Store::try_writing() {
  if (is_copy_ || writing_) return !is_copy_;
  waiter_.allow({});
  // Write inside the reader's transaction, so that it keeps seeing the same data. A page must
  // really change, or we would not detect a folder in which the journal cannot be created.
  write_refusal_ =
      connection_->tryExec(
          "UPDATE revision SET number = -1 - number; UPDATE revision SET number = -1 - number") &
      0xFF;
  wait_as_usual();
  if (sqlite3_get_autocommit(db().getHandle()) != 0) begin(Access::read);
  writing_ = write_refusal_ == SQLITE_OK;
  if (writing_) bring_up_to_date(db());
  return writing_;
}

void Store::commit_step() {
  commit();
  begin(Access::write);
  bring_up_to_date(db());
}

void Store::commit() {
  if (transaction_ && sqlite3_get_autocommit(db().getHandle()) == 0)
    with_sql_errors([&] { transaction_->commit(); });
  if (transaction_) created_ = false;
  transaction_.reset();
  // Another program may have put the store in WAL mode.
  if (std::exchange(writing_, false) && has_log(db()) &&
      db().integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
    fail(
        "{0}: the change is committed, but a reader keeps it in {0}-wal; when that reader has "
        "ended, run fstore check --rebuild",
        path_);
  }
}

void Store::roll_back() {
  transaction_.reset();
  writing_ = false;
}

void Store::compact(const std::function<void()>& committed) {
  // The commit keeps its lock, so that no reader can come between the two steps.
  if (!has_log(db())) db().run("PRAGMA locking_mode = EXCLUSIVE");
  commit();
  if (committed) committed();
  // secure_delete is not enough: moving rows between pages leaves old copies in the gaps.
  sqlite3_limit(db().getHandle(), SQLITE_LIMIT_ATTACHED, 1);
  db().run_script("PRAGMA cache_spill = 1; VACUUM; PRAGMA locking_mode = NORMAL");
  confine(db().getHandle());
  begin(Access::write);
  commit();  // gives up the lock, or empties a write-ahead log
  begin(Access::read);
}

void Store::work_on_copy() {
  const bool was_copy = is_copy_;
  copy_as_found();
  if (!was_copy) bring_up_to_date(db());
}

void Store::copy_as_found() {
  is_scratch_ = true;
  if (is_copy_) return;
  // The original's transaction lasts until the copy is made.
  const std::unique_ptr<Connection> original = std::move(connection_);
  open("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  is_copy_ = true;
  try {
    with_sql_errors([&] {
      SQLite::Backup backup(*connection_, *original);
      while (backup.executeStep(1024) == SQLITE_OK) check_cancelled();
    });
  } catch (...) {
    transaction_.reset();
    throw;
  }
  const bool was_writing = writing_;
  begin(Access::read);
  writing_ = was_writing;
}

/// Removes leftover WAL and journal files. Only the last command with the store open succeeds.
void Store::leave_one_file() {
  std::error_code ignored;
  const std::string file = sqlite3_db_filename(db().getHandle(), "main");
  waiter_.allow({});
  // A file in WAL mode cannot be read in a read-only folder.
  if (fs::exists(file + "-wal", ignored)) connection_->tryExec("PRAGMA journal_mode = DELETE");
  // Only a write clears away the journal of a process that was killed before it changed the file.
  if (fs::exists(file + "-journal", ignored)) {
    connection_->tryExec("BEGIN IMMEDIATE; UPDATE revision SET number = number + 1");
    connection_->tryExec("ROLLBACK");
  }
}

void Store::close() noexcept {
  if (!connection_) return;
  std::error_code ignored;
  if (created_) fs::remove(path_, ignored);  // first, while the lock keeps other writers out
  roll_back();
  if (accepted_ && !is_copy_) leave_one_file();
  session_.reset();
  connection_.reset();
}

std::string describe_failure(const std::string& path, const SqlError& error) {
  switch (error.code) {
    case SQLITE_BUSY:
      return fmt::format("{}: the store is in use by {}; try again when that ends, or raise --wait",
                         path, lock_holder(path));
    case SQLITE_NOTADB:
      return fmt::format(
          "{}: not an fstore store; the store comes first, as in fstore ingest news.db news.csv",
          path);
    case SQLITE_CORRUPT:
      return fmt::format("{}: the file is damaged or cut short ({}); restore it from a copy", path,
                         error.what());
    case SQLITE_READONLY:
      return fmt::format(
          "{}: the store cannot be written; work on a copy, or change its permissions", path);
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return fmt::format("{}: {}; the store is as it was, so make room on the disk and try again",
                         path, error.what());
    case SQLITE_CANTOPEN:
      return fmt::format(
          "{}: cannot open the file; check that its folder exists and may be written", path);
    default:
      return fmt::format("{}: {}", path, error.what());
  }
}

}  // namespace fstore
