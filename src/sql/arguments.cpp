#include "sql/arguments.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/hash.h"
#include "store/sqlite_api.h"

namespace fstore {

bool Arguments::given(std::size_t i) const {
  return i < values_.size() && values_[i] != nullptr &&
         sqlite3_value_type(values_[i]) != SQLITE_NULL;
}

void Arguments::expected(std::size_t i, std::string_view what) const {
  const int type = sqlite3_value_type(values_[i]);
  const char* found = reinterpret_cast<const char*>(sqlite3_value_text(values_[i]));
  if (type == SQLITE_BLOB || found == nullptr)
    fail("expected {} for {}, found a blob", what, names_[i]);
  fail("expected {} for {}, found {}{:.40}", what, names_[i],
       type == SQLITE_TEXT ? "the text " : "", found);
}

std::string_view Arguments::text(std::size_t i) const {
  if (sqlite3_value_type(values_[i]) == SQLITE_BLOB) expected(i, "text");
  const char* text = reinterpret_cast<const char*>(sqlite3_value_text(values_[i]));
  return {text, static_cast<std::size_t>(sqlite3_value_bytes(values_[i]))};
}

std::string_view Arguments::text_or(std::size_t i, std::string_view fallback) const {
  return given(i) ? text(i) : fallback;
}

std::optional<std::string_view> Arguments::blob(std::size_t i) const {
  if (sqlite3_value_type(values_[i]) != SQLITE_BLOB) return std::nullopt;
  const void* bytes = sqlite3_value_blob(values_[i]);
  return std::string_view(static_cast<const char*>(bytes), sqlite3_value_bytes(values_[i]));
}

double Arguments::number(std::size_t i) const {
  const int type = sqlite3_value_type(values_[i]);
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) expected(i, "a number");
  return sqlite3_value_double(values_[i]);
}

double Arguments::count(std::size_t i) const {
  const double value = number(i);
  if (value < 0 || !std::isfinite(value)) expected(i, "a count of 0 or more");
  return value;
}

std::size_t Arguments::whole_or(std::size_t i, std::size_t fallback) const {
  if (!given(i)) return fallback;
  const double value = count(i);
  if (value != std::floor(value) || value > 1e18) expected(i, "a whole number");
  return static_cast<std::size_t>(value);
}

std::vector<float> Arguments::floats(std::size_t i) const {
  const std::optional<std::string_view> bytes = blob(i);
  if (!bytes) expected(i, "a blob of float32 numbers");
  const std::size_t size = bytes->size();
  if (size == 0 || size % sizeof(float) != 0)
    fail("expected float32 numbers of 4 bytes each for {}, found a blob of size {}", names_[i],
         size);
  std::vector<float> numbers(size / sizeof(float));
  std::memcpy(numbers.data(), bytes->data(), size);
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
    fail("expected finite float32 numbers for {}, found NaN or infinity", names_[i]);
  return numbers;
}

void Result::integer(std::int64_t value) {
  if (hash_ == nullptr) return sqlite3_result_int64(context_, value);
  *hash_ = mix(*hash_ ^ value);
}

void Result::real(double value) {
  if (hash_ == nullptr) return sqlite3_result_double(context_, value);
  integer(std::bit_cast<std::int64_t>(value));
}

void Result::text(std::string_view value) {
  if (hash_ != nullptr) return integer(hash_bytes(value));
  sqlite3_result_text64(context_, value.empty() ? "" : value.data(), value.size(), SQLITE_TRANSIENT,
                        SQLITE_UTF8);
}

void Result::value(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) integer(*whole);
  if (const auto* number = std::get_if<double>(&value)) real(*number);
  if (const auto* string = std::get_if<std::string>(&value)) text(*string);
}

void Result::bytes(const Value& value) {
  const auto* string = std::get_if<std::string>(&value);
  if (string == nullptr) return this->value(value);
  sqlite3_result_blob64(context_, string->data(), string->size(), SQLITE_TRANSIENT);
}

std::string current_error(std::string_view function) {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return fmt::format("{}: out of memory", function);
  } catch (const std::exception& error) {
    return fmt::format("{}: {}", function, error.what());
  }
}

}  // namespace fstore
