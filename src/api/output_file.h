#pragma once

#include <cstdio>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

namespace fstore {

/// The reader of a pipe has gone, as `head` does.
struct OutputClosed : std::exception {};

/// A file that appears whole or not at all: it is written under another name, and renamed by
/// `finish`. It replaces an ordinary file, but never a database or a database's journal.
class OutputFile {
 public:
  /// A pipe or a device is written directly, and "-" is standard output.
  OutputFile(const std::string& path, const std::string& store_path);
  ~OutputFile();

  /// Throws if it would replace a file that has content and, by its name, is of another kind.
  /// `extensions` has spaces between them, as ".html .htm".
  void replace_only(std::string_view extensions) const;

  /// A terminal gets each line in its `printable` form. Anything else gets the exact bytes.
  void write(std::string_view bytes);
  void flush();

  /// Makes the bytes durable. Of several files, close all before finishing any.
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

/// Deletes the drafts that this process has open. They stay open across `exec`.
void discard_drafts();

/// With control characters and bytes that are not UTF-8 written as escapes, so that a terminal
/// shows the text and obeys none of it.
std::string printable(std::string_view text);

}  // namespace fstore
