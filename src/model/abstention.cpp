#include "model/abstention.h"

#include "base/strings.h"

namespace fstore {

OptionList abstention_options(std::optional<double>& min_probability,
                              std::optional<double>& precision) {
  return {
      number_option("min-probability", "P", "Give no label that is less likely than this",
                    min_probability, 0, 1),
      number_option("precision", "P",
                    "Give only labels that are sure enough for this precision in their category",
                    precision, 0, 1)};
}

bool Abstention::allows(const Decision& decision, const Verdict& verdict) const {
  return verdict.probability >= min_probability.value_or(0) &&
         (!precision || decision.meets(verdict, *precision));
}

double Abstention::threshold(const Decision& decision, std::uint32_t category) const {
  const auto passes = [&](double probability) {
    return allows(decision, {category, 0, probability});
  };
  if (!passes(1)) return 2;
  double low = 0;
  double high = passes(0) ? 0 : 1;
  while (high - low > 1e-9) (passes((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

std::string Abstention::describe(const Decision& decision, std::size_t categories) const {
  std::vector<double> reachable;
  for (std::uint32_t category = 0; category < categories; ++category) {
    if (const double own = threshold(decision, category); own <= 1) reachable.push_back(own);
  }
  if (reachable.empty())
    return "the model never reached that precision on held-out documents, so it gives no label";
  const auto [low, high] = std::ranges::minmax(reachable);
  std::string text = fmt::format("a label needs a probability of {:.3f}", low);
  if (high - low > 5e-4) text += fmt::format(" to {:.3f}, depending on the category", high);
  if (const std::size_t never = categories - reachable.size())
    text += fmt::format("; {} never sure enough", counted(never, "category is", "categories are"));
  return text;
}

}  // namespace fstore
