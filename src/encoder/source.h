#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fstore::encoding {

/// One file of a model. The bytes live as long as their Source.
struct File {
  std::string place;  // for messages
  std::string_view bytes;

  [[noreturn]] void damaged(std::string_view why) const;
  [[noreturn]] void unsupported(std::string_view what, std::string_view found,
                                std::string_view supported) const;
};

/// Gives the files of one model by their paths within it, and remembers those that were read.
class Source {
 public:
  explicit Source(std::string name) : name_(std::move(name)) {}
  virtual ~Source() = default;

  std::optional<File> optional(const std::string& path);
  File required(const std::string& path);

  const std::string& name() const { return name_; }
  const std::map<std::string, std::string_view>& files_read() const { return files_read_; }

 protected:
  virtual std::optional<File> find(const std::string& path) = 0;

  /// The message for a required file that was not found.
  virtual std::string missing(const std::string& path) const;

  /// Maps a file into memory, so that only the parts in use are read. None if it does not exist.
  std::optional<File> map_file(const std::filesystem::path& path);

 private:
  std::string name_;
  std::map<std::string, std::string_view> files_read_;
  std::vector<std::shared_ptr<void>> mappings_;
};

std::shared_ptr<Source> folder_source(const std::filesystem::path& folder);

/// Files that are in memory, by their paths. `owner` keeps their bytes alive.
std::shared_ptr<Source> memory_source(std::string name,
                                      std::map<std::string, std::string_view> files,
                                      std::shared_ptr<const void> owner);

/// Whether the text is safe as one part of a path and of a URL.
bool is_plain_name(std::string_view text);

/// Text from a model's file or a server, made short and printable for a message.
std::string printable(std::string_view text);

}  // namespace fstore::encoding
