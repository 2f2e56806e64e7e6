// Preloaded, it stands for another version of Snowball. Like version 3.0, it keeps "university"
// apart from "universe".

#include <dlfcn.h>
#include <libstemmer.h>

#include <string_view>

namespace {

constexpr std::string_view longer_stem = "universiti";
thread_local bool gave_longer_stem = false;

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] const sb_symbol* sb_stemmer_stem(sb_stemmer* stemmer,
                                                                const sb_symbol* word, int size) {
  gave_longer_stem = std::string_view(reinterpret_cast<const char*>(word), size) == "university";
  if (gave_longer_stem) return reinterpret_cast<const sb_symbol*>(longer_stem.data());
  return real<decltype(sb_stemmer_stem)>("sb_stemmer_stem")(stemmer, word, size);
}

[[gnu::visibility("default")]] int sb_stemmer_length(sb_stemmer* stemmer) {
  if (gave_longer_stem) return longer_stem.size();
  return real<decltype(sb_stemmer_length)>("sb_stemmer_length")(stemmer);
}
}
