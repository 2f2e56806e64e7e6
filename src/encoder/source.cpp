#include "encoder/source.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/error.h"

namespace fstore::encoding {

namespace {

class FolderSource : public Source {
 public:
  using Source::Source;

 private:
  std::optional<File> find(const std::string& path) override {
    return map_file(std::filesystem::path(name()) / path);
  }
};

class MemorySource : public Source {
 public:
  MemorySource(std::string name, std::map<std::string, std::string_view> files,
               std::shared_ptr<const void> owner)
      : Source(std::move(name)), files_(std::move(files)), owner_(std::move(owner)) {}

 private:
  std::optional<File> find(const std::string& path) override {
    const auto found = files_.find(path);
    if (found == files_.end()) return std::nullopt;
    return File{fmt::format("the model's copy of {}", path), found->second};
  }

  std::map<std::string, std::string_view> files_;
  std::shared_ptr<const void> owner_;
};

}  // namespace

void File::damaged(std::string_view why) const {
  fail("{} is damaged: {}; get the encoder's files again", place, why);
}

void File::unsupported(std::string_view what, std::string_view found,
                       std::string_view supported) const {
  fail("{}: the {} '{}' is not supported; use an encoder with {}", place, what, printable(found),
       supported);
}

std::optional<File> Source::optional(const std::string& path) {
  std::optional<File> file = find(path);
  if (file) files_read_[path] = file->bytes;
  return file;
}

File Source::required(const std::string& path) {
  const std::optional<File> file = optional(path);
  if (!file) throw Error(missing(path));
  return *file;
}

std::string Source::missing(const std::string& path) const {
  return fmt::format(
      "the encoder {} has no {}; expected a sentence-transformers model with safetensors weights",
      name_, path);
}

std::optional<File> Source::map_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory) return std::nullopt;
  if (error) fail("cannot read {}: {}", path.string(), error.message());
  if (size == 0) return File{path.string(), ""};

  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  void* bytes =
      file ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0) : MAP_FAILED;
  if (bytes == MAP_FAILED) fail("cannot read {}: {}", path.string(), std::strerror(errno));
  mappings_.emplace_back(bytes, [size](void* start) { munmap(start, size); });
  return File{path.string(), {static_cast<const char*>(bytes), size}};
}

std::shared_ptr<Source> folder_source(const std::filesystem::path& folder) {
  const auto path = (std::filesystem::absolute(folder) / "").lexically_normal().parent_path();
  return std::make_shared<FolderSource>(path.string());
}

std::shared_ptr<Source> memory_source(std::string name,
                                      std::map<std::string, std::string_view> files,
                                      std::shared_ptr<const void> owner) {
  return std::make_shared<MemorySource>(std::move(name), std::move(files), std::move(owner));
}

bool is_plain_name(std::string_view text) {
  return !text.empty() && text.size() <= 128 && text[0] != '.' &&
         text.find_first_not_of(
             "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") == text.npos;
}

std::string printable(std::string_view text) {
  std::string shown(text.substr(0, 120));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
  return shown;
}

}  // namespace fstore::encoding
