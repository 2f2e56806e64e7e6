#include "terms/windows.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <string>

#include "base/monitor.h"
#include "text/unicode.h"

namespace fstore {

Windows::Windows(const Corpus& corpus, Fields fields, std::size_t width) {
  for (StemId stem = 0; stem < corpus.stem_count(); ++stem) {
    stem_widths.push_back(std::ranges::count_if(corpus.spelling(stem), starts_code_point));
  }
  if (number(corpus, fields, width)) return;
  id_bytes_ = sizeof(std::uint32_t);
  number(corpus, fields, width);
}

bool Windows::number(const Corpus& corpus, Fields fields, std::size_t width) {
  std::size_t characters = 0;
  for (const StemId stem : corpus.sequences.items) characters += stem_widths[stem] + 1;
  ids_.resize(characters * id_bytes_ + sizeof(std::uint32_t));
  starts_ = {0};

  // Most windows fit in a 64-bit integer, which is faster to look up than a string.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> short_windows;
  const auto id_of = [&](const char* bytes, std::size_t size) {
    std::uint64_t key = 0;
    if (size > sizeof key) return spellings.add({bytes, size});
    std::memcpy(&key, bytes, sizeof key);
    const auto [known, is_new] = short_windows.try_emplace(key << (64 - 8 * size));
    if (is_new) known->second = spellings.add({bytes, size});
    return known->second;
  };

  Progress progress("counting character windows", corpus.rows());
  std::string line;
  std::vector<std::uint32_t> starts;  // of each code point, then the end
  for (std::size_t row = 0; row < corpus.rows(); ++row) {
    for (const Field field : each_field(Fields::both)) {
      line.clear();
      starts.clear();
      if (std::ranges::count(each_field(fields), field) != 0) {
        for (const StemId stem : corpus.stems(row, field)) (line += corpus.spelling(stem)) += ' ';
      }
      // The space after the last stem marks the end.
      for (std::uint32_t at = 0; at < line.size(); ++at) {
        if (starts_code_point(line[at])) starts.push_back(at);
      }
      line.append(sizeof(std::uint64_t), '\0');
      std::size_t count = starts_.back();
      for (std::size_t i = 0; i + width < starts.size(); ++i) {
        const std::uint32_t id = id_of(&line[starts[i]], starts[i + width] - starts[i]);
        std::memcpy(&ids_[count++ * id_bytes_], &id, sizeof id);
      }
      starts_.push_back(count);
    }
    if (spellings.size() > std::size_t{1} << 8 * id_bytes_) return false;
    progress.advance();
  }
  totals.resize(spellings.size());
  const WindowIds all(ids_.data(), occurrences(), id_bytes_);
  for (std::size_t i = 0; i < all.size(); ++i) ++totals[all[i]];
  return true;
}

void WindowCounts::count(const Indices& rows) {
  for (const std::uint32_t window : present_) counts_[window] = 0;
  present_.clear();
  total_ = 0;
  for (const std::uint32_t row : rows) {
    for (const Field field : each_field(Fields::both)) {
      const WindowIds ids = windows_.of(row, field);
      for (std::size_t i = 0; i < ids.size(); ++i) {
        if (counts_[ids[i]]++ == 0) present_.push_back(ids[i]);
      }
      total_ += ids.size();
    }
  }
}

}  // namespace fstore
