#include "text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/edits.h>
#include <unicode/normalizer2.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"

namespace fstore {

namespace {

std::string normalize(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text,
                      icu::Edits* edits = nullptr) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  if (U_SUCCESS(status)) normalizer->normalizeUTF8(0, text, sink, edits, status);
  if (U_FAILURE(status)) fail("ICU cannot normalise text: {}", u_errorName(status));
  return normal;
}

}  // namespace

std::string fold_case(std::string_view text) {
  return normalize(icu::Normalizer2::getNFKCCasefoldInstance, text);
}

std::string fold_case(std::string_view text, Casing casing) {
  if (casing == Casing::standard) return fold_case(text);
  // Composing comes first, so that an I with a combining mark is not taken for a bare I.
  const std::string composed = normalize(icu::Normalizer2::getNFKCInstance, text);
  return replace_all(fold_case(replace_all(composed, "I", "ı")), "i\u0307", "i");
}

Composed::Composed(std::string_view original) {
  icu::Edits edits;
  text_ = normalize(icu::Normalizer2::getNFCInstance, original, &edits);
  if (!edits.hasChanges()) return;
  UErrorCode status = U_ZERO_ERROR;
  for (auto span = edits.getFineIterator(); span.next(status) != 0;) {
    for (int i = 0; i < span.newLength(); ++i) {
      positions_.push_back(span.sourceIndex() + (span.hasChange() != 0 ? 0 : i));
    }
  }
  positions_.push_back(original.size());
}

int next_code_point(std::string_view text, std::size_t& at) {
  UChar32 point = 0;
  U8_NEXT(text, at, text.size(), point);
  return point;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (next_code_point(text, at) < 0) return false;
  }
  return true;
}

}  // namespace fstore
