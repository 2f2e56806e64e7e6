#include "text/stemmer.h"

#include <libstemmer.h>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/strings.h"

namespace fstore {

Stemmer::Stemmer(const std::string& algorithm) : stemmer_(nullptr, sb_stemmer_delete) {
  if (algorithm == "none") return;
  stemmer_.reset(sb_stemmer_new(algorithm.c_str(), "UTF_8"));
  if (stemmer_) return;
  std::vector<std::string_view> names;
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) names.emplace_back(*name);
  fail("there is no stemmer for '{}'; use the stemmer none, or one of the languages: {}", algorithm,
       join(names, ", "));
}

std::string_view Stemmer::stem(std::string_view folded_word) {
  const auto in_number = [](char byte) { return byte >= ',' && byte <= '9'; };
  if (!stemmer_ || std::ranges::all_of(folded_word, in_number)) return folded_word;
  const sb_symbol* stem = sb_stemmer_stem(
      stemmer_.get(), reinterpret_cast<const sb_symbol*>(folded_word.data()), folded_word.size());
  if (stem == nullptr) throw std::bad_alloc();
  const std::size_t size = sb_stemmer_length(stemmer_.get());
  return size == 0 ? folded_word : std::string_view(reinterpret_cast<const char*>(stem), size);
}

}  // namespace fstore
