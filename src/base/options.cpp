#include "base/options.h"

namespace fstore {

OptionList operator+(OptionList left, const OptionList& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

void parse_options(const OptionList& options, const StringMap& given) {
  for (const auto& [name, text] : given) {
    if (std::ranges::count(options, name, &Option::name) == 0)
      throw OptionError(name, "there is no such option");
  }
  for (const Option& option : options) {
    const auto found = given.find(option.name);
    try {
      if (found != given.end()) option.parse(found->second);
    } catch (const Error& error) {
      throw OptionError(option.name, error.what());
    }
  }
}

StringMap format_options(const OptionList& options) {
  StringMap texts;
  for (const Option& option : options) {
    if (const auto text = option.format()) texts.emplace(option.name, *text);
  }
  return texts;
}

Option flag_option(std::string_view name, std::string_view help, bool& field) {
  static constexpr Choice<bool> truths[] = {{"true", true}, {"false", false}};
  return make_option(
      name, "", help, field, [](const std::string& text) { return parse_choice(truths, text); },
      [](bool set) { return set ? std::optional<std::string>("true") : std::nullopt; });
}

Option text_option(std::string_view name, std::string_view value, std::string_view help,
                   std::string& field) {
  return make_option(name, value, help, field, std::identity(), [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  });
}

Option text_option(std::string_view name, std::string_view value, std::string_view help,
                   std::optional<std::string>& field) {
  return make_option(name, value, help, field, std::identity(), std::identity());
}

Option seed_option(std::uint32_t& seed) {
  return number_option("seed", "N", "The seed of every random choice", seed, 0, 0xFFFFFFFF);
}

}  // namespace fstore
