#include "store/lock_holder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/strings.h"

namespace fstore {

namespace {

pid_t process_locking(const std::string& path, off_t start, off_t length) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  const bool held = ::fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  ::close(file);
  return held ? lock.l_pid : 0;
}

}  // namespace

std::string lock_holder(const std::string& path) {
  // SQLite's file format fixes these bytes: the log's write lock, the reserved lock, then any.
  constexpr off_t log_writer = 120;
  constexpr off_t reserved = 0x40000001;
  pid_t process = process_locking(path + "-shm", log_writer, 1);
  if (process <= 0) process = process_locking(path, reserved, 1);
  if (process <= 0) process = process_locking(path, 0, 0);
  if (process <= 0) return "another process";
  std::string command;
  std::getline(std::ifstream(fmt::format("/proc/{}/cmdline", process)), command);
  std::ranges::replace(command, '\0', ' ');
  return fmt::format("process {} ({:.80})", process, trim(command));
}

}  // namespace fstore
