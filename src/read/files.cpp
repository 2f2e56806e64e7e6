#include "read/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "read/decode.h"
#include "read/names.h"

namespace fstore::reading {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on(const std::string& path) {
  const char* reason = std::strerror(errno);
  fail("{}: {}", utf8_name(path), reason);
}

class OpenFile {
 public:
  explicit OpenFile(const std::string& path)
      : path_(path),
        descriptor_(path == "-" ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail_on(path_);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  // Closing any descriptor of a file drops all the locks that the process holds on it, and an
  // SQLite file may be the very store that is being written.
  ~OpenFile() {
    if (path_ != "-" && !is_sqlite_) close(descriptor_);
  }

  std::size_t read(char* to, std::size_t room) {
    const ssize_t size = ::read(descriptor_, to, room);
    if (size < 0) fail_on(path_);
    if (!started_) is_sqlite_ = std::string_view(to, size).starts_with(sqlite_magic);
    started_ = true;
    return size;
  }

  bool is_stalled() const {
    pollfd request{descriptor_, POLLIN};
    return poll(&request, 1, 0) == 0;
  }

 private:
  std::string path_;
  int descriptor_;
  bool started_ = false;
  bool is_sqlite_ = false;
};

void list_into(std::vector<File>& files, const fs::path& folder, const std::string& prefix,
               std::vector<fs::path>& above) {
  const fs::path real = fs::canonical(folder);
  if (std::ranges::find(above, real) != above.end()) return;  // a link to a folder above
  above.push_back(real);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = utf8_name(entry.path().filename().native());
    struct stat status {};
    if (is_litter(name)) {
      files.push_back({prefix + name});
    } else if (stat(entry.path().c_str(), &status) != 0) {
      fail_on(entry.path());
    } else if (S_ISDIR(status.st_mode)) {
      list_into(files, entry.path(), prefix + name + "/", above);
    } else if (S_ISREG(status.st_mode)) {
      files.push_back({prefix + name, static_cast<std::uint64_t>(status.st_size), entry.path()});
    }
  }
  above.pop_back();
}

[[noreturn]] void fail_on_temporary(const std::string& path) {
  const char* reason = std::strerror(errno);
  fail("cannot unpack to {}: {}; set TMPDIR to a folder with room", path, reason);
}

}  // namespace

Source File::open() const { return member ? member() : open_path(disk_path); }

Source open_path(const std::string& path, std::function<bool()>* stalled) {
  const auto file = std::make_shared<OpenFile>(path);
  if (stalled != nullptr) *stalled = [file] { return file->is_stalled(); };
  return [file](char* to, std::size_t room) { return file->read(to, room); };
}

std::vector<File> list_folder(const std::string& path) {
  std::vector<File> files;
  std::vector<fs::path> above;
  try {
    list_into(files, path, "", above);
  } catch (const fs::filesystem_error& error) {
    fail("{}: {}", utf8_name(error.path1().native()), error.code().message());
  }
  return files;
}

TemporaryFile::TemporaryFile(bool named) : named_(named) {
  const char* folder = std::getenv("TMPDIR");
  path_ = std::string(folder != nullptr && *folder != '\0' ? folder : "/tmp") + "/fstore-XXXXXX";
  descriptor_ = mkostemp(path_.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail_on_temporary(path_);
  if (!named_) unlink(path_.c_str());
}

TemporaryFile::~TemporaryFile() {
  close(descriptor_);
  if (named_) unlink(path_.c_str());
}

void TemporaryFile::append(const Source& source) {
  std::array<char, 65'536> buffer;
  while (const std::size_t size = source(buffer.data(), buffer.size())) {
    for (std::size_t done = 0; done < size;) {
      const ssize_t written = write(descriptor_, buffer.data() + done, size - done);
      if (written < 0) fail_on_temporary(path_);
      done += written;
    }
    size_ += size;
  }
}

std::size_t TemporaryFile::read_at(std::uint64_t offset, char* to, std::size_t size) const {
  const ssize_t got = pread(descriptor_, to, size, static_cast<off_t>(offset));
  if (got < 0) fail_on(path_);
  return got;
}

}  // namespace fstore::reading
