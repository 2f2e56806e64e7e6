#include "encoder/tokenizer.h"

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <functional>

#include "base/strings.h"
#include "encoder/subwords.h"
#include "text/unicode.h"

namespace fstore::encoding {

namespace {

/// As Python's `str.strip` sees it, which sentence-transformers applies to every text.
bool is_space(int character) {
  return u_isUWhiteSpace(character) || (character >= 0x1C && character <= 0x1F);
}

std::string_view strip_left(std::string_view text) {
  for (std::size_t at = 0; !text.empty() && is_space(next_character(text, at)); at = 0) {
    text.remove_prefix(at);
  }
  return text;
}

std::string_view strip_right(std::string_view text) {
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && !starts_code_point(text[last])) --last;
    if (!strip_left(text.substr(last)).empty()) break;
    text = text.substr(0, last);
  }
  return text;
}

// No model reads further into a text, unless nearly all of it is blank or unknown. The limit keeps
// the memory small, and the offsets within the 32 bits that ICU has for them.
constexpr std::size_t max_text_bytes = 4 << 20;

void read_special_tokens(const File& file, const Json& step, const Settings& settings,
                         TokenIds& before, TokenIds& after) {
  const auto id = [&](const Json& value) { return checked_id(file, size_of(value), settings); };
  if (is_one_of(type_of(step), "BertProcessing RobertaProcessing")) {
    before = {id(step["cls"].at(1))};
    after = {id(step["sep"].at(1))};
  } else if (type_of(step) == "TemplateProcessing") {
    TokenIds* side = &before;
    for (const Json& item : items_of(step["single"])) {
      if (is_set(item["Sequence"])) {
        side = &after;
        continue;
      }
      const Json token = step["special_tokens"][text_of(item["SpecialToken"]["id"])];
      for (const Json& value : items_of(token["ids"])) side->push_back(id(value));
    }
  }
  if (before.empty()) file.unsupported("post-processor", type_of(step), "a token such as [CLS]");
}

}  // namespace

std::uint32_t checked_id(const File& file, std::size_t id, const Settings& settings) {
  if (id >= settings.vocabulary) file.damaged("it has more tokens than config.json says");
  return id;
}

std::string_view type_of(const Json& step) { return is_set(step) ? text_of(step["type"]) : "none"; }

int next_character(std::string_view text, std::size_t& at) {
  const int character = next_code_point(text, at);
  return character < 0 ? 0xFFFD : character;
}

void append_utf8(std::string& text, int character) {
  char bytes[U8_MAX_LENGTH];
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(bytes, size);
}

Tokenizer::Tokenizer(const File& file, const Settings& settings)
    : max_tokens_(settings.max_tokens), lowercases_(settings.lowercases_text) {
  read_json(file, [&](const Json& root) {
    // Older files do not name the type of their model.
    const Json model = root["model"];
    const auto type =
        value_or<std::string_view>(model["type"], is_set(model["merges"])   ? "BPE"
                                                  : is_set(model["unk_id"]) ? "Unigram"
                                                                            : "WordPiece");
    if (type == "WordPiece") {
      subwords_ = read_wordpiece(file, root, settings);
    } else if (type == "Unigram") {
      subwords_ = read_unigram(file, root, settings);
    } else {
      file.unsupported("tokeniser", type, "WordPiece or SentencePiece's Unigram");
    }
    read_special_tokens(file, root["post_processor"], settings, before_, after_);

    for (const Json& token : items_of(root["added_tokens"])) {
      const std::string text(text_of(token["content"]));
      if (text.empty()) continue;
      const bool is_word =
          value_or(token["normalized"], false) && !value_or(token["special"], false);
      if (is_word || value_or(token["single_word"], false)) {
        file.unsupported("added word", text, "no words added to its vocabulary");
      }
      added_.push_back({text, checked_id(file, size_of(token["id"]), settings),
                        value_or(token["lstrip"], false), value_or(token["rstrip"], false)});
      if (added_initials_.find(text[0]) == std::string::npos) added_initials_ += text[0];
    }
  });
  std::ranges::stable_sort(added_, std::greater(),
                           [](const AddedToken& token) { return token.text.size(); });
  if (max_tokens_ <= before_.size() + after_.size()) {
    file.damaged("the model's length leaves no room for a text");
  }
}

Tokenizer::~Tokenizer() = default;

TokenIds Tokenizer::ids(std::string_view text) const {
  text = strip_right(strip_left(text).substr(0, max_text_bytes));
  std::string lowered;
  if (lowercases_) {
    text = icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()).toUTF8String(lowered);
  }

  TokenIds ids = before_;
  const std::size_t enough = max_tokens_ - after_.size();
  for (std::size_t at = 0; ids.size() < enough;) {
    at = text.find_first_of(added_initials_, at);
    if (at == text.npos) {
      subwords_->append(text, enough, ids);
      break;
    }
    const auto token = std::ranges::find_if(
        added_, [&](const AddedToken& added) { return text.substr(at).starts_with(added.text); });
    if (token == added_.end()) {
      ++at;
      continue;
    }
    std::string_view left = text.substr(0, at);
    if (token->strips_left) left = strip_right(left);
    subwords_->append(left, enough, ids);
    ids.push_back(token->id);
    text.remove_prefix(at + token->text.size());
    if (token->strips_right) text = strip_left(text);
    at = 0;
  }
  ids.resize(std::min(ids.size(), enough));
  ids.insert(ids.end(), after_.begin(), after_.end());
  return ids;
}

}  // namespace fstore::encoding
