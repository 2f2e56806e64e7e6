// Reuters-21578, whose README.txt defines the mark-up and the ModApte split.

#include "base/error.h"
#include "base/numbers.h"
#include "base/strings.h"
#include "read/formats.h"
#include "read/labels.h"
#include "text/unicode.h"

namespace fstore::reading {

namespace {

/// Returns the text between `open` and the next `close`, and advances `text` past `close`.
std::optional<std::string_view> take_between(std::string_view& text, std::string_view open,
                                             std::string_view close) {
  const std::size_t start = text.find(open);
  const std::size_t end = start == npos ? npos : text.find(close, start + open.size());
  if (end == npos) return std::nullopt;
  const std::string_view inside = text.substr(start + open.size(), end - start - open.size());
  text.remove_prefix(end + close.size());
  return inside;
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  return take_between(text, open, close).value_or("");
}

std::string_view element(std::string_view story, const std::string& name) {
  return between(story, "<" + name + ">", "</" + name + ">");
}

/// Decodes an entity such as "lt" or "#65". The newswire's control codes are dropped.
std::optional<std::string> entity(std::string_view name) {
  if (name == "lt") return "<";
  if (name == "gt") return ">";
  if (name == "amp") return "&";
  if (name == "quot") return "\"";
  const auto number =
      name.starts_with('#') ? number_in<unsigned char>(name.substr(1)) : std::nullopt;
  if (!number) return std::nullopt;
  const unsigned char code = *number;
  if (code >= 0x80) return std::string{char(0xC0 | code >> 6), char(0x80 | (code & 0x3F))};
  const bool control = (code < ' ' && code != '\t' && code != '\n') || code == 0x7F;
  return std::string(control ? 0 : 1, static_cast<char>(code));
}

std::string unescape(std::string_view text) {
  constexpr std::size_t longest = std::string_view("&quot;").size();
  std::string plain;
  for (std::size_t at = 0; (at = text.find('&')) != npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    const std::size_t end = text.substr(0, longest).find(';');
    const auto meaning = end == npos ? std::nullopt : entity(text.substr(1, end - 1));
    plain += meaning.value_or("&");
    text.remove_prefix(meaning ? end + 1 : 1);
  }
  return plain += text;
}

std::string meta_of(std::string_view story, std::string_view head) {
  std::string meta =
      fmt::format(R"({{"date":{},"oldid":{})", json_quote(trim(unescape(element(story, "DATE")))),
                  json_quote(between(head, " OLDID=\"", "\"")));
  const std::string dateline(trim(unescape(element(story, "DATELINE"))));
  if (!dateline.empty()) meta += ",\"dateline\":" + json_quote(dateline);
  for (const char* name : {"PLACES", "PEOPLE", "ORGS", "EXCHANGES"}) {
    std::string items;
    std::string_view list = element(story, name);
    while (const auto item = take_between(list, "<D>", "</D>")) {
      items += (items.empty() ? "" : ",") + json_quote(*item);
    }
    if (!items.empty()) meta += fmt::format(R"(,"{}":[{}])", fold_case(name), items);
  }
  return meta + "}";
}

Record parse_story(std::string_view story, std::size_t line, const Sink& sink) {
  const std::string_view head = story.substr(0, story.find('>'));
  Record record;
  record.key = between(head, " NEWID=\"", "\"");
  if (record.key.empty() || story.find("<REUTERS ", 1) != npos) {
    fail("{}:{}: expected a story with a NEWID and its own </REUTERS>; restore the file",
         sink.name(), line);
  }
  const std::string_view lewis = between(head, " LEWISSPLIT=\"", "\"");
  const bool used =
      between(head, " TOPICS=\"", "\"") == "YES" && (lewis == "TRAIN" || lewis == "TEST");
  record.split = used ? fold_case(lewis) : "unused";
  record.title = unescape(element(story, "TITLE"));
  const std::string_view unparsed = between(story, "<TEXT TYPE=\"UNPROC\">", "</TEXT>");
  record.text = unescape(unparsed.empty() ? element(story, "BODY") : unparsed);
  record.has_label_column = true;
  std::string_view topics = element(story, "TOPICS");
  while (const auto topic = take_between(topics, "<D>", "</D>"))
    add_label(record, *topic, sink, line);
  record.meta = meta_of(story, head);
  return record;
}

}  // namespace

void read_reuters(Input& text, const Sink& sink) {
  constexpr std::string_view close = "</REUTERS>";
  const auto columns = std::make_shared<const Cells>(Cells{"id", "title", "text"});
  for (;;) {
    std::size_t start = 0;
    while ((start = text.view().find("<REUTERS ")) == npos) {
      if (!text.more()) return;
    }
    text.consume(start);
    std::size_t end = 0;
    while ((end = text.view().find(close)) == npos) {
      if (!text.more()) {
        fail("{}:{}: the story that starts here has no {}; check that the file is whole",
             text.name(), text.line(), close);
      }
    }
    Record record = parse_story(text.view().substr(0, end), text.line(), sink);
    if (sink.settings.predicting) {
      record.columns = columns;
      record.cells = {record.key, record.title, record.text};
    }
    sink.emit(std::move(record), text.line());
    text.consume(end + close.size());
  }
}

}  // namespace fstore::reading
