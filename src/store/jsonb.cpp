#include "store/jsonb.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

#include "base/json.h"

namespace fstore {

namespace {

/// The low four bits of an element's first byte. A 5 marks a spelling that only JSON5 allows.
enum class Type : std::uint8_t {
  null,
  yes,
  no,
  integer,
  integer5,
  real,
  real5,
  text,
  escaped_text,
  escaped_text5,
  raw_text,
  array,
  object
};

constexpr int max_depth = 1000;  // SQLite's own limit

std::string plain_number(std::string_view spelling) {
  const double number = std::strtod(std::string(spelling).c_str(), nullptr);
  return fmt::format("{}", number);
}

std::string plain_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto take = [&](std::string_view escape, std::string_view plain) {
      if (!text.starts_with(escape)) return false;
      json += plain;
      text.remove_prefix(escape.size());
      return true;
    };
    if (take("\\\\", "\\\\") || take("\\\"", "\\\"") || take("\"", "\\\"") || take("\\'", "'") ||
        take("\\x", "\\u00") || take("\\v", "\\u000b") || take("\\0", "\\u0000") ||
        take("\\\r\n", "") || take("\\\r", "") || take("\\\n", "") || take("\\\u2028", "") ||
        take("\\\u2029", ""))
      continue;
    const auto byte = static_cast<unsigned char>(text[0]);
    json += byte < ' ' ? fmt::format("\\u{:04x}", byte) : std::string(1, text[0]);
    text.remove_prefix(1);
  }
  return json + '"';
}

/// Consumes the first element of `bytes` and appends it to `json`. Returns false if malformed.
bool decode(std::string_view& bytes, std::string& json, int depth) {
  if (bytes.empty() || depth > max_depth) return false;
  const auto first = static_cast<unsigned char>(bytes[0]);
  // The high four bits are the payload's size, or from 12 on say how many bytes hold the size.
  std::uint64_t size = first >> 4U;
  const std::size_t header = size < 12 ? 1 : 1 + (std::size_t{1} << (size - 12));
  if (header > bytes.size()) return false;
  if (header > 1) size = 0;
  for (const unsigned char byte : bytes.substr(1, header - 1)) size = size << 8U | byte;
  if (size > bytes.size() - header) return false;
  std::string_view payload = bytes.substr(header, size);
  bytes.remove_prefix(header + size);

  const auto type = static_cast<Type>(first & 15U);
  switch (type) {
    case Type::null:
    case Type::yes:
    case Type::no:
      json += type == Type::null ? "null" : type == Type::yes ? "true" : "false";
      return payload.empty();
    case Type::integer:
    case Type::real:
      json += payload;
      return true;
    case Type::integer5:
    case Type::real5:
      json += plain_number(payload);
      return true;
    case Type::text:
    case Type::raw_text:
      json += json_quote(payload);
      return true;
    case Type::escaped_text:
    case Type::escaped_text5:
      json += plain_string(payload);
      return true;
    case Type::array:
    case Type::object:
      json += type == Type::array ? '[' : '{';
      for (std::size_t i = 0; !payload.empty(); ++i) {
        if (i != 0) json += type == Type::object && i % 2 == 1 ? ':' : ',';
        if (!decode(payload, json, depth + 1)) return false;
      }
      json += type == Type::array ? ']' : '}';
      return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> jsonb_to_json(std::string_view bytes) {
  std::string json;
  if (!decode(bytes, json, 0) || !bytes.empty()) return std::nullopt;
  return json;
}

}  // namespace fstore
