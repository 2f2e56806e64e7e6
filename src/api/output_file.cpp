#include "api/output_file.h"

#include <unicode/uchar.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace fstore {

namespace fs = std::filesystem;

namespace {

std::string draft_suffix() { return fmt::format(".{}.draft", getpid()); }

bool is_database(const std::string& path, const std::string& store_path) {
  std::error_code ignored;
  // Do not open the store's file: closing it would drop this process's locks on it.
  if (fs::equivalent(path, store_path, ignored)) return true;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string header(15, '\0');
  std::ifstream(path, std::ios::binary).read(header.data(), std::ssize(header));
  return header == "SQLite format 3";
}

void require_no_database(const std::string& path, const std::string& store_path) {
  for (const std::string_view suffix : {"", "-journal", "-wal", "-shm"}) {
    if (path.ends_with(suffix) &&
        is_database(path.substr(0, path.size() - suffix.size()), store_path)) {
      fail("{}: this would overwrite a database; choose another name", path);
    }
  }
}

}  // namespace

OutputFile::OutputFile(const std::string& path, const std::string& store_path)
    : path_(path), file_(nullptr, std::fclose) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (path == "-") {
    path_ = "standard output";
    file_ = {stdout, std::fflush};
  } else if (fs::exists(old) && !fs::is_regular_file(old)) {
    file_.reset(std::fopen(path.c_str(), "we"));
  } else {
    target_ = fs::weakly_canonical(fs::absolute(path));
    require_no_database(target_, store_path);
    draft_ = target_ + draft_suffix();
    file_.reset(std::fopen(draft_.c_str(), "wx"));
    if (!file_) fail_to_write();
    if (fs::exists(old)) fs::permissions(draft_, old.permissions(), ignored);
  }
  if (!file_) fail_to_write();
  is_terminal_ = isatty(fileno(file_.get())) != 0;
}

OutputFile::~OutputFile() {
  if (!is_stream()) unlink(draft_.c_str());
}

void OutputFile::fail_to_write() const {
  if (errno == EPIPE) throw OutputClosed();
  fail("{}: cannot write the file: {}", path_, std::strerror(errno));
}

void OutputFile::replace_only(std::string_view extensions) const {
  std::error_code absent;
  if (is_stream() || fs::file_size(target_, absent) == 0 || absent) return;
  if (is_one_of(fold_case(fs::path(target_).extension().native()), extensions)) return;
  fail("{}: this would overwrite a file that is not {}; choose another name, or delete it first",
       path_, extensions.substr(0, extensions.find(' ')));
}

void OutputFile::write(std::string_view bytes) {
  std::string shown;
  if (is_terminal_) {
    for (const std::string_view line : split(bytes, "\n")) shown += printable(line) + '\n';
    bytes = std::string_view(shown).substr(0, shown.size() - 1);
  }
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write();
}

void OutputFile::flush() {
  if (std::fflush(file_.get()) != 0) fail_to_write();
}

void OutputFile::close() {
  flush();
  if (!is_stream() && fsync(fileno(file_.get())) != 0) fail_to_write();
}

void OutputFile::finish() {
  close();
  if (!is_stream() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write();
}

void discard_drafts() {
  std::error_code ignored;
  for (const auto& descriptor : fs::directory_iterator("/proc/self/fd", ignored)) {
    const fs::path file = fs::read_symlink(descriptor, ignored);
    if (file.native().ends_with(draft_suffix())) fs::remove(file, ignored);
  }
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const int point = next_code_point(text, end);
    if (point < 0) {
      for (const unsigned char byte : text.substr(begin, end - begin))
        shown += fmt::format("\\x{:02x}", byte);
    } else if (point == '\n' || point == '\t' || point == '\r') {
      shown += point == '\n' ? "\\n" : point == '\t' ? "\\t" : "\\r";
    } else if ((point < ' ' || point > '~') && (u_charType(point) == U_CONTROL_CHAR ||
                                                u_hasBinaryProperty(point, UCHAR_BIDI_CONTROL))) {
      shown += fmt::format("\\u{:04x}", point);
    } else {
      shown += text.substr(begin, end - begin);
    }
  }
  return shown;
}

}  // namespace fstore
