#include "encoder/plugin.h"

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <filesystem>

#include "base/error.h"

namespace fstore::encoding {

namespace {

std::filesystem::path own_folder() {
  static const char anchor = 0;
  Dl_info info;
  link_map* library = nullptr;
  dladdr1(&anchor, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP);
  if (library == nullptr || library->l_name[0] == '\0') {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
  }
  // The origin is absolute, even if the library was loaded by a relative path.
  char origin[PATH_MAX] = "";
  dlinfo(library, RTLD_DI_ORIGIN, origin);
  const std::filesystem::path name = std::filesystem::path(library->l_name).filename();
  return std::filesystem::weakly_canonical(origin / name).parent_path();
}

}  // namespace

void* plugin_symbol(std::string_view plugin, const char* symbol) {
  const std::filesystem::path folder = own_folder();
  const std::string name = fmt::format("fstore-{}.so", plugin);
  for (const auto& path : {folder / name, folder.parent_path() / "lib/fstore" / name}) {
    if (!std::filesystem::exists(path)) continue;
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* address = library ? dlsym(library, symbol) : nullptr;
    if (!address) fail("cannot load {}: {}", name, dlerror());
    return address;
  }
  fail("encoders need {}, which is neither in {} nor in {}; copy it there from the build folder",
       name, folder.string(), (folder.parent_path() / "lib/fstore").string());
}

}  // namespace fstore::encoding
