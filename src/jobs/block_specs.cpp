#include "jobs/block_specs.h"

#include "base/strings.h"

namespace fstore {

namespace {

/// Removes the mark and what follows it, and returns the latter.
std::optional<std::string> take_after(std::string_view& text, char mark) {
  const std::size_t at = text.rfind(mark);
  if (at == text.npos) return std::nullopt;
  const std::string tail(text.substr(at + 1));
  text = text.substr(0, at);
  return tail;
}

std::uint32_t whole(const std::optional<std::string>& digits, std::int64_t most) {
  return digits ? Options().set(option::blocks, *digits).integer(option::blocks, 1, most) : 0;
}

Analysis varied(Analysis analysis, const std::string& variant) {
  if (variant != "chars" && variant != "unstemmed")
    fail("--blocks: expected +chars or +unstemmed, found '+{}'", variant);
  analysis.stemmer = "none";
  if (variant == "chars") {
    analysis.tokens = Tokens::chars;
    analysis.sorted = false;
  }
  return analysis;
}

}  // namespace

std::string default_blocks(const Analysis& analysis, std::size_t documents) {
  // Few documents repeat few phrases, and those few would carry their whole block's weight.
  const double of_pairs = documents < 1500 ? 0.4 : documents < 5000 ? 0.6 : 0.85;
  std::string blocks = "title,text:1";
  for (std::size_t length = 2; length <= analysis.ngrams; ++length) {
    blocks +=
        fmt::format(" title,text:{}={}", length, length == 2 ? of_pairs : std::min(of_pairs, 0.5));
  }
  return blocks + " title:1=0.5";
}

std::string ideograph_blocks(const std::string& analysis_name) {
  return fmt::format(" {0}+chars:title,text:1 {0}+chars:title,text:2=0.7", analysis_name);
}

float take_weight(std::string_view& item, const Flag& list) {
  const auto digits = take_after(item, '=');
  return digits ? Options().set(list, *digits).number(list, 1e-3, 1e3) : 1;
}

Block parse_block(Session& session, std::string_view spec, const std::string& usual_analysis) {
  Block block;
  block.weight = take_weight(spec, option::blocks);
  auto pieces = split(spec, ":");
  if (pieces.size() == 2) pieces.insert(pieces.begin(), usual_analysis);
  if (pieces.size() != 3)
    fail(
        "--blocks: expected [ANALYSIS:]FIELDS:LENGTH[=WEIGHT], "
        "such as title,text:2=0.5, found '{}'",
        spec);

  block.novel = take_after(pieces[2], '*').has_value();
  block.spread.reach = whole(take_after(pieces[2], '~'), most_reach);
  block.spread.lead = whole(take_after(pieces[2], '^'), 1'000'000);
  block.length = whole(std::string(pieces[2]), max_ngram_length);
  if (block.spread.reach != 0 && block.length != 2)
    fail("--blocks: '{}': ~REACH is for pairs alone", spec);
  if (block.novel && block.spread != Spread())
    fail("--blocks: '{}': * goes with neither ^ nor ~", spec);
  block.fields = parse_fields(pieces[1]);

  block.analysis_name = pieces[0];
  const auto variant = take_after(pieces[0], '+');
  block.analysis = session.analysis(pieces[0]).analysis;
  if (variant) block.analysis = varied(block.analysis, *variant);
  return block;
}

}  // namespace fstore
