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
  as_found,  // reads, and refreshes only when asked, so that damage cannot stop it
};

/// A store file, open for one command, which is one transaction: what is not committed is undone.
///
/// A writer uses SQLite's rollback journal and holds its changes in memory. Readers therefore wait
/// only while it commits, and after a commit the one file holds everything.
///
/// Opening upgrades an older format, and refreshes the derived data after edits made with plain
/// SQL. If the file cannot be written just then, a reader gets a private copy that is up to date.
class Store {
 public:
  struct Settings {
    Access access = Access::read;
    bool may_create = false;  // a file that this makes is removed again unless it commits
    int wait_seconds = 10;    // for each lock
  };

  Store(std::string path, Settings settings);
  ~Store();

  /// Undoes what an ended process left unfinished, as far as that can be done without waiting.
  /// A file that it was making is removed.
  static void recover(const std::string& path, bool was_making_it) noexcept;

  const std::string& path() const { return path_; }
  Connection& db() const { return *connection_; }
  Session& session() const { return *session_; }

  /// Turns a reader into a writer. `try_writing` does not wait, and says whether it could.
  void start_writing();
  bool try_writing();

  /// For Access::as_found: do as a reader does on opening, or write with the edits left waiting.
  void catch_up();
  void start_repair();

  /// Makes the changes so far durable, and carries on in a new transaction.
  void commit_step();
  void commit();
  void roll_back();

  /// Commits, then writes the file afresh, so that it keeps no byte of anything deleted. The store
  /// is then open for reading. `committed` is called between the two steps.
  void compact(const std::function<void()>& committed = {});

  /// From here on the store is a temporary copy, free to be changed, and the file is left alone.
  void work_on_copy();

  /// The same, with the edits left waiting.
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
  bool created_ = false;   // and not yet committed
  bool accepted_ = false;  // as a store of this format; any other file is left untouched
  bool is_copy_ = false;
  int write_refusal_ = 0;  // SQLite's code for why `try_writing` failed
};

/// What went wrong with the file at `path`, and what to try.
std::string describe_failure(const std::string& path, const SqlError& error);

}  // namespace fstore
