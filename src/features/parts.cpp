#include "features/parts.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/strings.h"

namespace fstore {

static_assert(std::endian::native == std::endian::little, "parts are stored little-endian");

void damaged_model() { fail("the model is damaged: its parts do not agree; train it again"); }

Part::Part(std::size_t size, std::string_view type, Fetch fetch)
    : type_(type),
      owner_(allocate_table(size)),
      bytes_(static_cast<char*>(owner_.get()), size),
      fetch_(std::move(fetch)),
      missing_((size + chunk_size - 1) / chunk_size, true),
      missing_count_(missing_.size()) {}

void Part::fetch(std::size_t offset, std::size_t size) const {
  const std::size_t end = (offset + size - 1) / chunk_size + 1;
  for (std::size_t first = offset / chunk_size; first < end; ++first) {
    if (!missing_[first]) continue;
    std::size_t count = 1;
    while (first + count < end && missing_[first + count]) ++count;
    const auto rest = bytes_.subspan(first * chunk_size);
    fetch_(first, rest.first(std::min(count * chunk_size, rest.size())));
    std::fill_n(missing_.begin() + first, count, false);
    missing_count_ -= count;
  }
}

std::string Parts::layout() const {
  StringMap entries;
  for (const auto& [name, part] : parts_)
    entries[name] = trim(fmt::format("{} {}", part->size(), part->type()));
  return to_json(entries);
}

Parts Parts::from_layout(
    std::string_view layout, std::size_t most_bytes,
    const std::function<Part::Fetch(const std::string&, std::size_t)>& fetcher) {
  Parts parts;
  for (const auto& [name, entry] : string_map_from_json(layout)) {
    const auto words = split(entry, " ");
    const auto size = number_in<std::size_t>(words[0]);
    if (!size || *size > most_bytes) damaged_model();
    most_bytes -= *size;
    parts.put(name, std::make_shared<Part>(*size, words.size() > 1 ? words[1] : "",
                                           fetcher(name, *size)));
  }
  return parts;
}

void Parts::put(const std::string& name, std::shared_ptr<const Part> part) {
  parts_[name] = std::move(part);
}

void Parts::put_all(const std::string& folder, const Parts& parts) {
  for (const auto& [name, part] : parts.parts_) put(fmt::format("{}/{}", folder, name), part);
}

Parts Parts::within(const std::string& folder) const {
  const std::string prefix = folder + "/";
  Parts inner;
  for (auto at = parts_.lower_bound(prefix); at != parts_.end() && at->first.starts_with(prefix);
       ++at) {
    inner.put(at->first.substr(prefix.size()), at->second);
  }
  return inner;
}

std::size_t Parts::bytes() const {
  std::size_t sum = 0;
  for (const auto& [name, part] : parts_) sum += part->size();
  return sum;
}

void Parts::expect_many_reads() const {
  for (const auto& [name, part] : parts_) {
    if (part->missing_count_ != 0) use_huge_pages(part->bytes_.data(), part->size());
  }
}

void Parts::fetch_all() const {
  expect_many_reads();
  for (const auto& [name, part] : parts_) part->read_all();
}

std::vector<std::uint32_t> Parts::narrow_starts(const std::vector<std::size_t>& starts) {
  if (starts.back() > std::numeric_limits<std::uint32_t>::max()) {
    fail("the model would hold over 4 billion weights; train it on a smaller feature set");
  }
  return {starts.begin(), starts.end()};
}

std::shared_ptr<const Part> Parts::find(std::string_view name) const {
  const auto found = parts_.find(name);
  if (found == parts_.end()) damaged_model();
  return found->second;
}

}  // namespace fstore
