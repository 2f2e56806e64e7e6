#include "text/fingerprint.h"

#include <map>
#include <mutex>

#include "base/embedded.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/strings.h"
#include "text/stemmer.h"
#include "text/unicode.h"
#include "text/words.h"

namespace fstore {

namespace {

// Never change these samples: stores and models hold hashes of the libraries' output for them.
constexpr std::string_view folding_sample =
    "Straße ẞ ÉCOLE e\u0301 ΟΔΟΣ ᾈ ЁЖ İ ı Ǆ ﬁ ＡＢＣ ｶﾞ か\u3099 ㍿ ½ Ⅻ ŉ a\u00adb "
    "\u1112\u1161\u11ab ﻻ น้ำ";
constexpr std::string_view breaking_sample =
    "我们喜欢在图书馆里学习自然语言处理 這家銀行的信用卡申請手續非常簡單 "
    "昨日注文した商品がまだ届いていません クレジットカードのパスワードを忘れました "
    "ร้านอาหารนี้อร่อยมากแต่พนักงานบริการช้า ຂ້ອຍມັກຮຽນພາສາລາວ ខ្ញុំចូលចិត្តរៀនភាសាខ្មែរ ကျွန်တော်စာအုပ်ဖတ်တယ်";

bool agree(std::string_view a, std::string_view b) { return a.empty() || b.empty() || a == b; }

std::string hash_of(std::string_view sample) { return fmt::format("{:016x}", hash_bytes(sample)); }

struct Probe {
  std::string_view snowball_2_2;
  std::string_view words;
};

/// An algorithm that probe_words.txt does not list is probed with the words of every language.
Probe probe_for(std::string_view algorithm) {
  const std::string_view all = embedded("src/text/probe_words.txt");
  const std::size_t start = all.find(fmt::format("\n{} ", algorithm));
  if (start == all.npos) return {"", all.substr(all.find("\narabic "))};
  std::string_view line = all.substr(start + algorithm.size() + 2);
  line = line.substr(0, line.find('\n'));
  const std::string_view hash = line.substr(0, line.find(' '));
  return {hash == "-" ? "" : hash, line.substr(hash.size() + 1)};
}

}  // namespace

bool Fingerprint::operator==(const Fingerprint& other) const {
  return agree(stemming, other.stemming) && agree(folding, other.folding) &&
         agree(breaking, other.breaking);
}

const std::string& stemming_fingerprint(const std::string& algorithm) {
  static std::mutex mutex;
  static std::map<std::string, std::string> known{{"none", ""}};
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(algorithm); found != known.end()) return found->second;
  Stemmer stemmer(algorithm);
  std::string stems;
  for (const std::string_view word : split(probe_for(algorithm).words, " ")) {
    (stems += stemmer.stem(word)) += ' ';
  }
  return known[algorithm] = hash_of(stems);
}

const std::string& folding_fingerprint() {
  static const std::string hash = hash_of(fold_case(folding_sample));
  return hash;
}

const std::string& breaking_fingerprint() {
  static const std::string hash = [] {
    WordFinder finder{Analysis()};
    std::string words;
    for (const Place word : finder.find(breaking_sample)) {
      (words += word.in(breaking_sample)) += ' ';
    }
    return hash_of(words);
  }();
  return hash;
}

std::string snowball_2_2_fingerprint(std::string_view algorithm) {
  return std::string(probe_for(algorithm).snowball_2_2);
}

void require_fingerprint(std::string_view recorded, std::string_view here,
                         std::string_view library) {
  if (agree(recorded, here)) return;
  fail(
      "the analysis or model was made with a version of {} that gives other terms than the one "
      "here; rebuild the store, and train the model again",
      library);
}

}  // namespace fstore
