#include "features/block_specs.h"

#include <utility>

#include "base/options.h"
#include "base/strings.h"

namespace fstore {

namespace {

using Variant = BlockSpec::Variant;

constexpr Choice<Variant> variants[] = {{"+chars", Variant::chars},
                                        {"+subwords", Variant::subwords},
                                        {"+unstemmed", Variant::unstemmed}};

/// Removes the mark and the number after it, and returns that number, or else `fallback`.
template <class Number>
Number take_number(std::string_view& text, char mark, Number fallback, Number least, Number most) {
  const std::size_t at = text.rfind(mark);
  if (at == text.npos) return fallback;
  return parse_number(std::exchange(text, text.substr(0, at)).substr(at + 1), least, most);
}

float take_weight(std::string_view& text) { return take_number(text, '=', 1.0F, 1e-3F, 1e3F); }
std::string weight_suffix(float weight) { return weight == 1 ? "" : fmt::format("={}", weight); }

std::string variant_suffix(Variant variant) {
  return variant == Variant::none ? "" : choice_name(variants, variant);
}

BlockSpec parse_block(std::string_view spec) {
  BlockSpec block{.weight = take_weight(spec)};
  auto pieces = split(spec, ":");
  if (pieces.size() == 2) pieces.insert(pieces.begin(), "");
  if (pieces.size() != 3) {
    fail("expected [ANALYSIS:]FIELDS:LENGTH[=WEIGHT], such as title,text:2=0.5, found '{}'", spec);
  }
  std::string_view shape = pieces[2];
  block.novel = shape.ends_with('*');
  if (block.novel) shape.remove_suffix(1);
  block.spread.reach = take_number(shape, '~', 0U, 1U, most_reach);
  block.spread.lead = take_number(shape, '^', 0U, 1U, 1'000'000U);
  block.length = parse_number<std::size_t>(shape, 1, max_ngram_length);
  if (block.spread.reach != 0 && block.length != 2) fail("'{}': ~REACH is for pairs alone", spec);
  if (block.novel && block.spread != Spread()) fail("'{}': * cannot be combined with ^ or ~", spec);
  block.fields = parse_fields(pieces[1]);
  const std::size_t plus = pieces[0].find('+');
  block.analysis = pieces[0].substr(0, plus);
  if (plus != spec.npos) block.variant = parse_choice(variants, pieces[0].substr(plus));
  if (block.variant == Variant::subwords && (block.novel || block.spread.reach != 0))
    fail("'{}': +subwords cannot be combined with * or ~", spec);
  return block;
}

}  // namespace

Block BlockSpec::resolved(const std::string& name, Analysis stored) const {
  if (variant != Variant::none) stored.stemmer = "none";
  if (variant == Variant::chars || variant == Variant::subwords) {
    stored.tokens = Tokens::chars;
    stored.sorted = false;
  }
  return {name + variant_suffix(variant), stored, weight, fields, length, {}, spread, novel,
          variant == Variant::subwords};
}

std::vector<BlockSpec> parse_blocks(std::string_view text) {
  std::vector<BlockSpec> blocks;
  for (const std::string_view spec : split(text, " ")) {
    if (!spec.empty()) blocks.push_back(parse_block(spec));
  }
  return blocks;
}

std::string format_blocks(const std::vector<BlockSpec>& blocks) {
  std::vector<std::string> specs;
  for (const BlockSpec& block : blocks) {
    std::string& spec = specs.emplace_back(block.analysis + variant_suffix(block.variant));
    spec += fmt::format("{}{}:{}", spec.empty() ? "" : ":", name_of(block.fields), block.length);
    spec += block.spread.suffix() + (block.novel ? "*" : "") + weight_suffix(block.weight);
  }
  return join(specs, " ");
}

std::vector<FeatureSetSpec> parse_feature_sets(std::string_view text) {
  std::vector<FeatureSetSpec> sets;
  for (std::string_view item : split(text, ",")) {
    const float weight = take_weight(item);
    if (!trim(item).empty()) sets.push_back({std::string(trim(item)), weight});
  }
  return sets;
}

std::string format_feature_sets(const std::vector<FeatureSetSpec>& sets) {
  std::vector<std::string> items;
  items.reserve(sets.size());
  for (const FeatureSetSpec& set : sets) items.push_back(set.name + weight_suffix(set.weight));
  return join(items, ",");
}

}  // namespace fstore
