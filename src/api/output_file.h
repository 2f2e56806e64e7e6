#pragma once

#include <cstdio>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

namespace fstore {

/// Thrown when the reader of a pipe, such as `head`, has exited.
struct OutputClosed : std::exception {};

/// A file that is written atomically: the bytes go to a draft file, which `finish` renames. It may
/// replace an ordinary file, but never a database or a database's journal.
class OutputFile {
 public:
  /// A pipe or a device is written directly, and "-" is standard output.
  OutputFile(const std::string& path, const std::string& store_path);
  ~OutputFile();

  /// Throws if the target is a non-empty file whose extension is not among `extensions`, which are
  /// separated by spaces, as in ".html .htm".
  void replace_only(std::string_view extensions) const;

  /// A terminal gets each line in its `printable` form. Anything else gets the exact bytes.
  void write(std::string_view bytes);
  void flush();

  /// Syncs the bytes to disk. When writing several files, close all before finishing any.
  void close();
  void finish();

  bool is_stream() const { return draft_.empty(); }

 private:
  [[noreturn]] void fail_to_write() const;

  std::string path_;
  std::string target_;  // with links followed
  std::string draft_;
  bool is_terminal_ = false;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Deletes the draft files that this process has open. Their descriptors survive `exec`.
void discard_drafts();

/// Escapes control characters and invalid UTF-8, so that a terminal displays the text and does not
/// interpret any of it as a command.
std::string printable(std::string_view text);

}  // namespace fstore
