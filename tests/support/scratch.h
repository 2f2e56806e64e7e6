#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fstore::testing {

/// A new empty folder that is removed with all it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(std::string_view name = "") const { return (folder_ / name).string(); }

  /// Writes a file, making the folders that its name needs, and returns its path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path folder_;
};

/// A path inside the checkout, or inside the build folder.
std::string source_path(std::string_view name);
std::string build_path(std::string_view name);

/// The folder of a public corpus, unpacked into the build folder on first use.
std::string corpus_path(std::string_view name);

}  // namespace fstore::testing
