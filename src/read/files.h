#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "read/input.h"

namespace fstore::reading {

constexpr std::string_view sqlite_magic{"SQLite format 3\0", 16};

/// A file in a folder or in an archive. It can be opened any number of times.
struct File {
  std::string name;  // its path within the folder or archive, as UTF-8
  std::uint64_t size = 0;
  std::string disk_path;           // empty inside an archive
  std::function<Source()> member;  // inside an archive

  Source open() const;
};

/// "-" is standard input. `*stalled` receives a function that tells whether a read would block.
Source open_path(const std::string& path, std::function<bool()>* stalled = nullptr);

/// The regular files under a folder, following links. `is_litter` folders are listed, not entered.
std::vector<File> list_folder(const std::string& path);

/// A file in TMPDIR that only its owner can read. The destructor deletes it.
class TemporaryFile {
 public:
  /// An unnamed file leaves nothing behind even if the process is killed.
  explicit TemporaryFile(bool named);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }
  std::uint64_t size() const { return size_; }
  void append(const Source& source);
  std::size_t read_at(std::uint64_t offset, char* to, std::size_t size) const;

 private:
  std::string path_;
  int descriptor_;
  bool named_;
  std::uint64_t size_ = 0;
};

}  // namespace fstore::reading
