#include "read/decode.h"

#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "text/unicode.h"

namespace fstore::reading {

namespace {

icu::LocalUConverterPointer open_converter(const std::string& encoding, bool replace_invalid) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (!replace_invalid) {
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  }
  if (U_FAILURE(status)) {
    fail("--encoding: expected a name such as latin1, windows-1252, utf-16le or gbk, found '{}'",
         encoding);
  }
  return converter;
}

void blank_nuls(char* text, std::size_t size) {
  if (std::memchr(text, '\0', size) != nullptr) std::replace(text, text + size, '\0', ' ');
}

/// Whether invalid bytes are rare compared with valid non-ASCII characters.
bool has_only_strays(std::string_view bytes) {
  std::size_t valid = 0;
  std::size_t invalid = 0;
  for (std::int32_t at = 0, size = static_cast<std::int32_t>(bytes.size()); at < size;) {
    UChar32 c = 0;
    U8_NEXT(bytes.data(), at, size, c);
    invalid += c < 0;
    valid += c >= 0x80;
  }
  return valid > 3 * invalid;
}

class Converter {
 public:
  Converter(Input bytes, const std::string& encoding, bool replace_invalid)
      : bytes_(std::move(bytes)),
        encoding_(encoding),
        from_(open_converter(encoding, replace_invalid)),
        to_(open_converter("UTF-8", true)) {}

  std::size_t read(char* to, std::size_t room) {
    char* out = to;
    while (out == to && !done_ && fault_.empty()) {
      const std::string_view bytes = bytes_.peek(1);
      const char* in = bytes.data();
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, to + room, &in, in + bytes.size(),
                     pivot_.data(), &pivot_begin_, &pivot_end_, pivot_.data() + pivot_.size(),
                     false, bytes.empty(), &status);
      if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) fault_ = fault_in(bytes);
      bytes_.skip(in - bytes.data());
      done_ = bytes.empty() && U_SUCCESS(status);
    }
    if (out == to && !fault_.empty()) throw BadBytes(fault_);
    blank_nuls(to, out - to);
    return out - to;
  }

 private:
  std::string fault_in(std::string_view bytes) const {
    if (ucnv_getType(from_.getAlias()) != UCNV_UTF8)
      return fmt::format("these bytes are not {}; name the right --encoding", encoding_);
    return has_only_strays(bytes)
               ? "expected UTF-8 like the text around, found a stray byte; try --replace-invalid"
               : "expected UTF-8, found other bytes; name the file's encoding with --encoding";
  }

  Input bytes_;
  std::string encoding_;
  icu::LocalUConverterPointer from_, to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_begin_ = pivot_.data();
  UChar* pivot_end_ = pivot_.data();
  std::string fault_;  // thrown once the text before it has been read
  bool done_ = false;
};

/// Consumes a BOM, and returns the encoding that it names.
std::optional<std::string> take_bom(Input& bytes) {
  const std::string_view start = bytes.peek_line(4).substr(0, 4);
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t size = 0;
  const char* name = ucnv_detectUnicodeSignature(start.data(), start.size(), &size, &status);
  // UTF-7's signature is ordinary ASCII.
  if (name == nullptr || std::string_view(name) == "UTF-7") return std::nullopt;
  bytes.consume(size);
  return name;
}

}  // namespace

Input decode(Input bytes, const std::string& encoding, bool replace_invalid) {
  std::string name = bytes.name();
  const std::string actual = take_bom(bytes).value_or(encoding.empty() ? "UTF-8" : encoding);
  auto converter = std::make_shared<Converter>(std::move(bytes), actual, replace_invalid);
  return {std::move(name),
          [converter](char* to, std::size_t room) { return converter->read(to, room); }};
}

void check_encoding(const std::string& encoding) { open_converter(encoding, false); }

std::string utf8_name(std::string_view name) {
  if (is_utf8(name)) return std::string(name);
  std::string escaped;
  for (const unsigned char byte : name) {
    escaped += byte < 0x80 ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string without_nuls(std::string_view text) {
  std::string copy(text);
  blank_nuls(copy.data(), copy.size());
  return copy;
}

}  // namespace fstore::reading
