#include "learn/learners.h"

#include "base/strings.h"

namespace fstore {

namespace {

template <class... Kinds>
std::vector<LearnerOptions> one_of_each(const std::variant<Kinds...>& /*any*/) {
  return {Kinds()...};
}

OptionList own_options(LearnerOptions& learner) {
  return std::visit([](auto& kind) { return kind.options(); }, learner);
}

/// Makes the option apply to whichever learner has been chosen by the time it is used.
Option forwarded(Option option, LearnerOptions& learner) {
  const auto own = [&learner, name = option.name]() -> std::optional<Option> {
    const OptionList list = own_options(learner);
    const auto found = std::ranges::find(list, name, &Option::name);
    return found == list.end() ? std::nullopt : std::optional(*found);
  };
  option.parse = [own, &learner](const std::string& text) {
    if (!own()) fail("not an option of the learner {}", traits_of(learner).name);
    own()->parse(text);
  };
  option.format = [own] { return own() ? own()->format() : std::nullopt; };
  return option;
}

}  // namespace

OptionList learner_options(LearnerOptions& learner) {
  std::vector<std::string_view> names;
  OptionList list;
  for (LearnerOptions& kind : one_of_each(learner)) {
    names.push_back(traits_of(kind).name);
    for (const Option& option : own_options(kind)) {
      if (std::ranges::count(list, option.name, &Option::name) == 0)
        list.push_back(forwarded(option, learner));
    }
  }
  const auto parse = [names](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) fail("expected one of {}, found '{}'", join(names, ", "), name);
    return one_of_each(LearnerOptions())[found - names.begin()];
  };
  const auto format = [](const LearnerOptions& kind) { return std::string(traits_of(kind).name); };
  return OptionList{make_option("learner", join(names, "|"), "The learning method", learner, parse,
                                format)} +
         list;
}

LearnerTraits traits_of(const LearnerOptions& learner) {
  return std::visit([](const auto& kind) { return kind.traits; }, learner);
}

std::unique_ptr<Learner> make_learner(const LearnerOptions& learner, std::uint32_t seed) {
  return std::visit([&](const auto& kind) { return kind.make(seed); }, learner);
}

LearnerOptions completed(LearnerOptions learner) {
  std::visit(
      [](auto& kind) {
        if constexpr (requires { kind.complete(); }) kind.complete();
      },
      learner);
  return learner;
}

SvmOptions linear_options(const LearnerOptions& learner) {
  const LearnerOptions full = completed(learner);
  if (const auto* logistic = std::get_if<LogisticOptions>(&full)) return SvmOptions(*logistic);
  return std::holds_alternative<SvmOptions>(full) ? std::get<SvmOptions>(full) : SvmOptions();
}

}  // namespace fstore
