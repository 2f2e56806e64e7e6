#include "api/output_file.h"

#include <unistd.h>

#include <array>
#include <atomic>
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

std::array<std::atomic<const char*>, 8> drafts;

void replace_draft(const char* listed, const char* replacement) {
  for (auto& slot : drafts) {
    const char* expected = listed;
    if (slot.compare_exchange_strong(expected, replacement)) return;
  }
}

bool is_database(const std::string& path, const std::string& store_path) {
  std::error_code ignored;
  // The store is not opened, because closing it again would drop this process's locks on it.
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
    file_ = {stdout, std::fflush};
  } else if (fs::exists(old) && !fs::is_regular_file(old)) {
    file_.reset(std::fopen(path.c_str(), "we"));
  } else {
    target_ = fs::weakly_canonical(fs::absolute(path));
    require_no_database(target_, store_path);
    draft_ = fmt::format("{}.{}.draft", target_, getpid());
    file_.reset(std::fopen(draft_.c_str(), "wxe"));
    if (!file_) fail_to_write();
    replace_draft(nullptr, draft_.c_str());
    if (fs::exists(old)) fs::permissions(draft_, old.permissions(), ignored);
  }
  if (!file_) fail_to_write();
}

OutputFile::~OutputFile() {
  if (is_stream()) return;
  unlink(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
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
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write();
}

void OutputFile::close() {
  if (!file_) return;
  if (std::fflush(file_.get()) != 0 || (!is_stream() && fsync(fileno(file_.get())) != 0))
    fail_to_write();
  file_.reset();
}

void OutputFile::finish() {
  close();
  if (!is_stream() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write();
}

void discard_drafts() noexcept {
  for (const auto& slot : drafts) {
    if (const char* draft = slot.load()) unlink(draft);
  }
}

}  // namespace fstore
