#pragma once

#include <SQLiteCpp/Transaction.h>

#include <memory>
#include <string>

#include "base/monitor.h"
#include "store/connection.h"
#include "store/locks.h"
#include "store/session.h"

namespace fstore {

enum class Access {
  read,
  write,
  as_found,  // read without refreshing, so that a damaged store can still be opened
};

/// A store file, open for one command. The command is one transaction, rolled back by default.
///
/// A writer uses SQLite's rollback journal and holds its changes in memory. Readers therefore wait
/// only while it commits, and after a commit the one file holds everything.
///
/// Opening upgrades an older format, and refreshes the derived data after edits made with plain
/// SQL. If the file is locked or read-only, a reader does this in a private temporary copy.
class Store {
 public:
  struct Settings {
    Access access = Access::read;
    bool may_create = false;  // a newly created file is removed unless the command commits
    int wait_seconds = 10;    // for each lock
  };

  Store(std::string path, Settings settings);
  ~Store();

  /// Cleans up after a process that was killed, as far as possible without waiting for a lock. If
  /// that process was creating the store, the unfinished file is removed.
  static void recover(const std::string& path, bool was_making_it) noexcept;

  const std::string& path() const { return path_; }
  Connection& db() const { return *connection_; }
  Session& session() const { return *session_; }

  /// Turns a reader into a writer. `try_writing` does not wait, and returns whether it succeeded.
  void start_writing();
  bool try_writing();

  /// For Access::as_found. `catch_up` upgrades and refreshes. `start_repair` only starts writing.
  void catch_up();
  void start_repair();

  /// Makes the changes so far durable, and carries on in a new transaction.
  void commit_step();
  void commit();
  void roll_back();

  /// Commits, then runs VACUUM so that no deleted data remains in the file. The store is then open
  /// for reading. `committed` is called between the two steps.
  void compact(const std::function<void()>& committed = {});

  /// Switches to a temporary copy that may be changed freely. The original file is left alone.
  void work_on_copy();

  /// Like `work_on_copy`, but does not upgrade or refresh the copy.
  void copy_as_found();

 private:
  void open(const std::string& file, int flags);
  bool create_if_blank(bool is_new_file);
  void begin(Access access);
  void wait_as_usual();
  void leave_one_file();
  void close() noexcept;

  std::string path_;
  Settings settings_;
  LockWaiter waiter_;
  std::unique_ptr<Connection> connection_;
  std::shared_ptr<Session> session_;
  std::optional<SQLite::Transaction> transaction_;
  bool writing_ = false;
  bool created_ = false;   // the file is new and not yet committed
  bool accepted_ = false;  // the file is a valid store; any other file is left untouched
  bool is_copy_ = false;
  bool is_scratch_ = false;  // the caller asked for the copy, and knows that changes will be lost
  int write_refusal_ = 0;    // SQLite's code for why `try_writing` failed
};

/// What went wrong with the file at `path`, and what to try.
std::string describe_failure(const std::string& path, const SqlError& error);

}  // namespace fstore
