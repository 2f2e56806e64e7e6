#pragma once

#include <string_view>

// oneDNN and libcurl take several times as long to load as the whole command does. Each is
// therefore linked to a plugin, fstore-NAME.so, that is loaded when it is first needed.

namespace fstore::encoding {

/// Looks for the plugin beside the program or library that holds this code, and then where
/// `cmake --install` puts it. Throws if it cannot be loaded. It is never unloaded.
void* plugin_symbol(std::string_view plugin, const char* symbol);

}  // namespace fstore::encoding

/// A plugin's function, with the type that its header declares.
#define FSTORE_PLUGIN_FUNCTION(plugin, function) \
  reinterpret_cast<decltype(&(function))>(fstore::encoding::plugin_symbol(plugin, #function))
