#include "store/locks.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>
#include <utility>

#include "base/monitor.h"
#include "base/strings.h"

namespace fstore {

using namespace std::chrono_literals;

namespace {

// SQLite's file format fixes the bytes that it locks.
constexpr off_t pending_byte = 0x40000000;
constexpr off_t reserved_byte = pending_byte + 1;
constexpr off_t shared_byte = pending_byte + 2;

/// A descriptor that this process already has for the file, or -1. Opening and closing another
/// would drop all of the process's locks on the file.
int borrow_descriptor(const std::string& path) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    if (std::filesystem::equivalent(entry, path, ignored))
      return std::stoi(entry.path().filename());
  }
  return -1;
}

/// The id of another process that has a lock on the byte, or 0.
pid_t process_locking(int file, off_t byte) {
  flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  return ::fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? lock.l_pid : 0;
}

/// The PENDING lock only decides who goes next. The EXCLUSIVE lock, which is on other bytes, is
/// what keeps readers away from a file that is being written.
void set_pending_lock(int file, bool held) {
  flock lock{.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = pending_byte, .l_len = 1};
  if (held) lock.l_type = F_WRLCK;
  ::fcntl(file, F_SETLK, &lock);
}

}  // namespace

void LockWaiter::serve(sqlite3* db) {
  db_ = db;
  const auto handler = [](void* self, int attempts) -> int {
    try {
      return static_cast<LockWaiter*>(self)->wait(attempts == 0) ? 1 : 0;
    } catch (const std::exception&) {
      return 0;
    }
  };
  sqlite3_busy_handler(db, handler, this);
}

bool LockWaiter::wait(bool is_first_attempt) {
  const Clock::time_point now = Clock::now();
  if (is_first_attempt) {
    file_ = borrow_descriptor(sqlite3_db_filename(db_, "main"));
    started_ = now;
    readers_changed_ = now - 1s;
  }
  if (now - started_ >= limit_) limit_ = {};
  const bool goes_on = limit_ > 0s;

  // Overlapping readers could starve the writer, so block new ones briefly when the reader changes.
  const pid_t reader = process_locking(file_, shared_byte);
  if (std::exchange(reader_, reader) != reader && !is_first_attempt) readers_changed_ = now;
  const bool is_writing = sqlite3_txn_state(db_, "main") == SQLITE_TXN_WRITE;
  set_pending_lock(file_, goes_on && is_writing && now - readers_changed_ < 1s);

  check_cancelled();
  if (goes_on) std::this_thread::sleep_for(5ms);
  return goes_on;
}

std::string lock_holder(const std::string& path) {
  const int borrowed = borrow_descriptor(path);
  const int file = borrowed >= 0 ? borrowed : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  pid_t process = process_locking(file, reserved_byte);
  if (process <= 0) process = process_locking(file, shared_byte);
  if (file != borrowed) ::close(file);
  if (process <= 0) return "another process";
  std::string command;
  std::getline(std::ifstream(fmt::format("/proc/{}/cmdline", process)), command);
  std::ranges::replace(command, '\0', ' ');
  return fmt::format("process {} ({:.80})", process, trim(command));
}

}  // namespace fstore
