#include "features/vocabulary.h"

#include "base/error.h"
#include "base/strings.h"

namespace fstore {

Vocabulary::Vocabulary(const Parts& parts)
    : weighting_(parts.get<Weighting>("weighting")[0]),
      factors_(parts.get<float>("factors")),
      extra_view_(parts.text("extra_view")),
      extra_names_(parts.within("extras")) {
  for (Parts source;
       !(source = parts.within(fmt::format("source{}", sources_.size()))).all().empty();) {
    sources_.push_back(
        {source.text("name"), Analysis::from_settings(source.text("settings")), NameTable(source)});
  }
  const auto records = parts.get<GroupRecord>("groups");
  for (const GroupRecord& record : records.all()) {
    if (record.source >= sources_.size() || record.fields > static_cast<unsigned>(Fields::both) ||
        (record.spread.reach != 0 && record.length != 2) || record.spread.reach > most_reach) {
      damaged_model();
    }
    const Parts ngrams = parts.within(fmt::format("group{}", groups_.size()));
    groups_.push_back({record,
                       first_extra_,
                       NgramTable(ngrams, record.length),
                       {record.length, static_cast<Fields>(record.fields),
                        sources_[record.source].analysis.sorted, record.spread}});
    first_extra_ += groups_.back().ngrams.size();
  }
  if (factors_.size() != size()) damaged_model();
}

const Vocabulary::Group* Vocabulary::group_of(std::uint32_t feature) const {
  for (const Group& group : groups_) {
    if (feature < group.first_feature + group.ngrams.size()) return &group;
  }
  return nullptr;
}

Vocabulary::Description Vocabulary::describe(std::uint32_t feature) const {
  const Group* group = group_of(feature);
  if (group == nullptr) return {"", extra_view_, std::string(extra_names_[feature - first_extra_])};
  const Source& source = sources_[group->source];
  std::vector<std::string_view> stems;
  for (const StemId stem : group->ngrams[feature - group->first_feature])
    stems.push_back(source.stems[stem]);
  return {source.name, std::string(name_of(group->shape.fields)) + group->spread.suffix(),
          write_term(std::move(stems), source.analysis.sorted || group->spread.reach != 0)};
}

std::uint32_t Vocabulary::find(std::size_t block, const SelectedTerm& term) const {
  const auto spellings = split(term.term, " ");
  for (const Group& group : groups_) {
    if (group.block != block || static_cast<Fields>(group.fields) != term.fields ||
        group.length != spellings.size()) {
      continue;
    }
    const Source& source = sources_[group.source];
    std::vector<StemId> stems;
    stems.reserve(spellings.size());
    for (const std::string_view spelling : spellings) stems.push_back(source.stems.find(spelling));
    if (source.analysis.sorted) std::ranges::sort(stems);
    std::uint32_t number = 0;
    NgramTable::Scratch scratch;
    group.ngrams.find_all(stems, {&number, 1}, scratch);
    return number == not_found ? not_found : group.first_feature + number;
  }
  return not_found;
}

std::uint32_t Vocabulary::find_extra(std::string_view name) const {
  const std::uint32_t number = extra_names_.find(name);
  return number == not_found ? not_found : first_extra_ + number;
}

}  // namespace fstore
