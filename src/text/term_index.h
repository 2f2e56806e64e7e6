#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "text/ngrams.h"

namespace fstore {

/// The distinct n-grams of one length, each with the documents that hold it. The order of the
/// terms depends on the corpus alone.
class TermIndex {
 public:
  struct Scope {
    std::size_t length = 1;
    Fields fields = Fields::both;
    std::uint32_t min_documents = 1;  // rarer terms are left out
    bool by_place = false;            // treat each place in `Corpus::sequences.items` as a document
    Spread spread;
    bool counted = false;  // keep `counts` too

    auto operator<=>(const Scope&) const = default;
  };

  static constexpr std::uint8_t max_count = 255;

  TermIndex(const Corpus& corpus, Scope scope);

  std::size_t size() const { return stems_.size() / length_; }
  std::size_t length() const { return length_; }

  /// If the analysis sorts n-grams, the ids are in ascending order.
  Stems stems(std::size_t term) const { return {stems_.data() + term * length_, length_}; }

  /// Rows of the corpus: ascending, each once.
  std::span<const std::uint32_t> documents(std::size_t term) const {
    return {documents_.data() + starts_[term], starts_[term + 1] - starts_[term]};
  }

  /// How often each of those rows holds the term, up to `max_count`. Needs `Scope::counted`.
  std::span<const std::uint8_t> counts(std::size_t term) const {
    return {counts_.data() + starts_[term], starts_[term + 1] - starts_[term]};
  }

  /// A binary search. The first look-up of each leading stem sorts the terms that start with it.
  std::optional<std::size_t> find(Stems wanted) const;

  /// Frees the posting lists. Do not call `documents` afterwards.
  void keep_only_stems() {
    starts_ = std::vector<std::uint32_t>();
    documents_ = std::vector<std::uint32_t>();
  }

 private:
  struct Orders;

  std::size_t length_;
  std::vector<StemId> stems_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> documents_;
  std::vector<std::uint8_t> counts_;
  std::shared_ptr<Orders> orders_;
};

}  // namespace fstore
