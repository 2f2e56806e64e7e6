#include <doctest/doctest.h>
#include <libstemmer.h>

#include "base/random.h"
#include "base/strings.h"
#include "support/scratch.h"
#include "text/analyzer.h"
#include "text/sentences.h"

using namespace fstore;

namespace {

Analysis analysis_of(const StringMap& options) {
  return parse_options<AnalysisOptions>(options).analysis();
}

/// The text's stems, with spaces between.
std::string cut(std::string_view text, const StringMap& options = {{"stemmer", "none"}}) {
  Analyzer analyzer(analysis_of(options));
  std::vector<std::string_view> stems;
  for (const Token& token : analyzer.locate(text)) stems.push_back(analyzer.stems()[token.stem]);
  return join(stems, " ");
}

/// Bits of several scripts, of signs that may join words, and of broken UTF-8, in any order.
std::string random_text(Random& random) {
  static const auto bits = split(
      " | | |\n|\t|the|The|RATES|rates|running|a|I|s|'|’|.|,|-|–|!|?|？|_|/|\"|\\|0|12|345|٣|５|é|"
      "e\u0301|ß|İ|ﬁ|Σ|слово|שלום|中国|银行|カタカナ|ภาษา|한글|😀|\u200d|\u00ad|\u00a0|\xff|\xc3|"
      "\x80|"
      "\xe4\xb8|\xed\xa0\x80|internationalisation|"
      ":|;|:|(|)|:-|:'|D|p|C|+|++|#|ı|\u0307|々|か\u3099|🇹|🏽|\ufe0f",
      "|");
  std::string text;
  for (std::size_t count = random.below(60); count != 0; --count) {
    text += bits[random.below(bits.size())];
    if (random.below(100) == 0) text.append(random.below(300), 'x');
    if (random.below(100) == 0) text += '\0';
  }
  return text;
}

}  // namespace

TEST_CASE("the analyzer gives the plain tokenizer's tokens for any bytes") {
  for (const StringMap& options : std::vector<StringMap>{
           {},
           {{"tokens", "letters"}, {"stemmer", "porter"}, {"stopwords", "english"}},
           {{"tokens", "chars"}},
           {{"language", "turkish"}},
           {{"symbols", "drop"}, {"segmentation", "raw"}},
           {{"language", "russian"}}}) {
    Tokenizer plain(analysis_of(options));
    Analyzer fast(analysis_of(options));
    Random random(7);
    for (int round = 0; round < 2000; ++round) {
      const std::string text = random_text(random);
      CAPTURE(text);
      std::vector<Token> expected;
      plain.tokenize(text, expected);
      const std::vector<Token> located = fast.locate(text);
      std::vector<StemId> stems;
      fast.analyse(text, stems);
      REQUIRE(located.size() == expected.size());
      REQUIRE(stems.size() == expected.size());
      for (std::size_t i = 0; i < expected.size(); ++i) {
        REQUIRE(fast.stems()[stems[i]] == plain.stems()[expected[i].stem]);
        REQUIRE(located[i] == Token{stems[i], expected[i].place});
      }
    }
  }
}

TEST_CASE("a word may hold an apostrophe between letters, and a joiner between digits") {
  CHECK(cut("Don't 'quote' dogs' it’s") == "don't quote dogs it's");
  CHECK(cut("3.5 1,000 1-2 e-mail a.b 5. B2B") == "3.5 1,000 1-2 e mail a b 5 b2b");
  CHECK(cut("What?! No: (yes)") == "what ? ! no yes");
  CHECK(cut("one\xfftwo") == "one two");
  CHECK(cut(" \n").empty());
}

TEST_CASE("case and the forms of a letter are folded") {
  CHECK(cut("STRASSE Straße") == "strasse strasse");
  CHECK(cut("CAFE\u0301 café") == "café café");
  CHECK(cut("ＡＢＣ ﬁne ΟΔΟΣ") == "abc fine οδοσ");
}

TEST_CASE("no phone or account number becomes a term") {
  for (const char* number : {"123456", "555-123-4567", "4111-1111-1111-1111", "1,000,000",
                             "4111 1111 1111 1111", "020 7946 0958", "DE89 3704 0044",
                             "GB29NWBK60161331926819", "10.20.30.40", "１２３４５６", "١٢٣٤٥٦"}) {
    CHECK(cut(number, {}) == "<number>");
    CHECK(cut(number, {{"tokens", "chars"}}) == "<number> _");
  }
  CHECK(cut("on 15 1987, call 555 1234 now") == "on 15 1987 call <number> now");
  CHECK(cut("12345 in 1987") == "12345 in 1987");
  CHECK(cut(std::string(300, 'x')) == "<long>");
}

TEST_CASE("the papers' analysis keeps runs of letters, less the stop words") {
  CHECK(cut("The retrieval of information, 1987's B2B!",
            {{"tokens", "letters"}, {"stemmer", "none"}}) == "the retrieval of information s b b");
  CHECK(cut("The retrieval of information", {{"stemmer", "porter"}, {"stopwords", "english"}}) ==
        "retriev inform");
  CHECK(write_term({"retriev", "inform"}, true) == "inform retriev");
  CHECK(write_term({"retriev", "inform"}, false) == "retriev inform");
}

TEST_CASE("Chinese is cut into words, and any script into characters") {
  CHECK(cut("我们喜欢音乐。iPhone手机") == "我们 喜欢 音乐 iphone 手机");
  CHECK(cut("Ab 中国", {{"tokens", "chars"}}) == "a b _ 中 国 _");
}

TEST_CASE("Turkish has its own capitals, in words and in stop words") {
  const StringMap turkish{{"language", "turkish"}, {"stemmer", "none"}};
  CHECK(cut("İade iade I\u0307ADE i\u0307ade KIRIK kırık", turkish) ==
        "iade iade iade iade kırık kırık");
  CHECK(cut("MİLLÎ MİLLI\u0302", turkish) == "millî millî");
  CHECK(cut("KIRIK") == "kirik");
  CHECK(cut("KIRIK", {{"language", "turkish"}, {"stemmer", "none"}, {"casing", "standard"}}) ==
        "kirik");
  const testing::Scratch folder;
  CHECK(cut("için mı ev",
            {{"language", "turkish"}, {"stopwords", folder.write("stop", "İÇİN MI")}}) == "ev");
}

TEST_CASE("Japanese is composed before it is cut, and keeps its repeat mark") {
  const std::string decomposed =
      "ありか\u3099とうこ\u3099さ\u3099います。ハ\u309aスワート\u3099て\u3099す";
  CHECK(cut(decomposed) == cut("ありがとうございます。パスワードです"));
  CHECK(cut("時々 人々") == "時々 人々");
  const StringMap raw{{"segmentation", "raw"}};
  CHECK(cut(decomposed, raw) != cut(decomposed));
  CHECK(cut("時々", raw) == "時 々");
  CHECK(cut("ฉันกำลังทำงาน") == cut("ฉันกำลังทำงาน", raw));
}

TEST_CASE("emoji, emoticons and the names of programming languages are words") {
  CHECK(cut("late:( again :-) ;) :'( :D :/") == "late :( again :-) ;) :'( :d :/");
  CHECK(cut("C++, C# and C; c++11 F#") == "c++ c# and c c++ 11 f#");
  CHECK(cut("bad😡😡 👍🏽 👍 ❤\ufe0f 🇹🇷🇯🇵") == "bad 😡 😡 👍 👍 ❤ 🇹🇷 🇯🇵");
  CHECK(cut("http://a.b Re:Park note:(a) order#5 a#b 3:) Acme™") ==
        "http a b re park note a order 5 a b 3 :) acme");
  CHECK(cut("C++ :( 😡", {{"symbols", "drop"}}) == "c");
  CHECK(cut("C++ :( 😡", {{"tokens", "letters"}}) == "c");
}

TEST_CASE("stored settings that lack the later options cut text as they always did") {
  const Analysis stored = Analysis::from_settings(
      R"({"ngrams":"2","order":"text","stemmer":"turkish","stopwords":"","tokens":"words"})");
  CHECK(stored == analysis_of({{"language", "turkish"},
                               {"casing", "standard"},
                               {"symbols", "drop"},
                               {"segmentation", "raw"}}));
  AnalysisOptions options{.language = "turkish"};
  CHECK(options.analysis() != stored);
  CHECK(options.describes(stored));
  options.symbols = true;
  CHECK_FALSE(options.describes(stored));
}

TEST_CASE("each part of the fingerprint is checked when a text needs it") {
  const auto after_change = [](std::string Fingerprint::*part, std::string_view text) {
    Analysis analysis = Analysis::from_settings(Analysis().settings());
    REQUIRE(!(analysis.fingerprint.*part).empty());
    (analysis.fingerprint.*part) += "0";
    Analyzer(analysis).locate(text);
  };
  CHECK_THROWS_WITH(after_change(&Fingerprint::stemming, "tea"), doctest::Contains("Snowball"));
  CHECK_NOTHROW(after_change(&Fingerprint::folding, "tea"));
  CHECK_THROWS_WITH(after_change(&Fingerprint::folding, "café"), doctest::Contains("ICU"));
  CHECK_NOTHROW(after_change(&Fingerprint::breaking, "café"));
  CHECK_THROWS_WITH(after_change(&Fingerprint::breaking, "音乐"), doctest::Contains("ICU"));
}

TEST_CASE("the fingerprints that stand for Snowball 2.2 are its own" *
          doctest::skip(Stemmer("english").stem("university") != "univers")) {
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) {
    CHECK_MESSAGE(stemming_fingerprint(*name) == snowball_2_2_fingerprint(*name), *name);
  }
}

TEST_CASE("each language has its stemmer") {
  CHECK(cut("generously running", {}) == "generous run");
  CHECK(cut("generously running", {{"stemmer", "porter"}}) == "gener run");
  CHECK(cut("Häuser", {{"language", "German"}}) == "haus");
  CHECK(cut("chevaux", {{"language", "french"}}) == "cheval");
  CHECK(cut("Книгами", {{"language", "russian"}}) == "книг");
  CHECK_THROWS_WITH(analysis_of({{"language", "klingon"}}), doctest::Contains("german"));
  CHECK_THROWS(analysis_of({{"language", "german"}, {"stemmer", "porter"}}));
}

TEST_CASE("no algorithm would change a number, so none is asked") {
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) {
    const std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer(sb_stemmer_new(*name, "UTF_8"),
                                                                     sb_stemmer_delete);
    for (const std::string_view number : {"7", "1987", "1,234.50", "1986-87", "3/4"}) {
      const sb_symbol* stem = sb_stemmer_stem(
          stemmer.get(), reinterpret_cast<const sb_symbol*>(number.data()), number.size());
      CHECK_MESSAGE(reinterpret_cast<const char*>(stem) == number, *name);
    }
  }
}

TEST_CASE("an analysis carries its stop list, and survives being stored") {
  const testing::Scratch folder;
  const StringMap options{{"stopwords", folder.write("stop", "Und\r\nÜBER\n")},
                          {"language", "german"},
                          {"ngrams", "4"},
                          {"order", "sorted"}};
  CHECK(cut("über Land und Meer", options) == "land meer");
  CHECK(analysis_of(options).stopwords == "und über");
  CHECK(Analysis::from_settings(analysis_of(options).settings()) == analysis_of(options));
}

TEST_CASE("a word is shown with its own sentence, on one line") {
  const InContext found =
      SentenceFinder().around("It fell. Then\nwheat rose sharply. So did corn.", {14, 19}, 200);
  CHECK(found.before + "[" + found.wording + "]" + found.after == "Then[wheat]rose sharply.");
}
