#pragma once

#include <cmath>
#include <iterator>
#include <string>
#include <string_view>

#include "base/error.h"
#include "text/unicode.h"
#include "tiny_model.h"

namespace fstore::testing {

enum class Verdict { refused, works, broke_a_promise };

/// Damages a tiny model and uses it. The first five bytes of `input` choose the model, the file,
/// the place (two bytes) and how much to remove. The rest is put there, and is also embedded.
inline Verdict try_mutation(std::string_view input) {
  static const TinyModel models[] = {
      TinyModel({.width = 16, .heads = 1, .inner_width = 16, .layers = 1, .positions = 24}),
      TinyModel({16, 1, 16, 1, 24, true, "F16"})};
  if (input.size() < 5) return Verdict::refused;
  const auto byte = [&](std::size_t i) -> std::size_t {
    return static_cast<unsigned char>(input[i]);
  };
  const std::string_view text = input.substr(5);

  TinyModel model = models[byte(0) & 1];
  std::string& file = std::next(model.files.begin(), byte(1) % model.files.size())->second;
  const std::size_t place = (byte(2) << 8 | byte(3)) % file.size();
  if (byte(0) & 2) file.replace(place, byte(4) == 255 ? file.npos : byte(4) % 8, text);
  if (byte(0) & 4)
    text.copy(file.data() + std::min(place, file.size()),
              file.size() - std::min(place, file.size()));
  try {
    double squares = 0;
    for (const double value : model.open().embed(text)) squares += value * value;
    return std::abs(squares - 1) < 1e-4 ? Verdict::works : Verdict::broke_a_promise;
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const bool is_clear = is_utf8(message) && message.find("tiny") != message.npos;
    return is_clear ? Verdict::refused : Verdict::broke_a_promise;
  }
}

}  // namespace fstore::testing
