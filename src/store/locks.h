#pragma once

#include <chrono>
#include <string>

struct sqlite3;

namespace fstore {

/// Makes a connection wait for locks, like `sqlite3_busy_timeout` but with two differences. First,
/// cancelling the work ends the wait. Second, a writer that waits for a slow reader lets new
/// readers in, whereas SQLite would block them with its PENDING lock for the whole wait.
class LockWaiter {
 public:
  using Clock = std::chrono::steady_clock;

  /// The waiter must outlive the connection.
  void serve(sqlite3* db);

  /// Sets the timeout of each wait. After one timeout, waiting is disabled until the next call to
  /// `allow`, because SQLite would otherwise wait again for every page of a large transaction.
  void allow(Clock::duration limit) { limit_ = limit; }

 private:
  bool wait(bool is_first_attempt);

  sqlite3* db_ = nullptr;
  int file_ = -1;
  Clock::duration limit_{};
  Clock::time_point started_;
  Clock::time_point readers_changed_;
  int reader_ = 0;  // the process that was last seen reading
};

/// Names the process that has the store locked, as well as the system can tell.
std::string lock_holder(const std::string& path);

}  // namespace fstore
