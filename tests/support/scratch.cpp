#include "support/scratch.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "base/error.h"

namespace fstore::testing {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "fstore-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) fail("cannot make {}", pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  const fs::path file = folder_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file.string();
}

std::string source_path(std::string_view name) { return fs::path(FSTORE_SOURCE_DIR) / name; }

std::string build_path(std::string_view name) { return fs::path(FSTORE_BINARY_DIR) / name; }

std::string corpus_path(std::string_view name) {
  const fs::path folder = fs::path(build_path("corpora")) / name;
  if (!fs::exists(folder)) {
    // Unpacked aside and renamed, so that a test running alongside never sees half of it.
    fs::create_directories(folder.parent_path());
    const auto command = fmt::format(
        R"(cd '{0}' && aside=$(mktemp -d -p .) && tar -xf '{1}/{2}.tar.xz' -C "$aside" &&)"
        R"( mv -n "$aside/{2}" . ; rm -rf "$aside")",
        folder.parent_path().string(), source_path("../shared/data"), name);
    if (std::system(command.c_str()) != 0 || !fs::exists(folder)) fail("cannot unpack {}", name);
  }
  return folder.string();
}

}  // namespace fstore::testing
