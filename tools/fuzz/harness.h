#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "read/settings.h"
#include "text/unicode.h"

namespace fstore::fuzzing {

inline void require(bool promise) {
  if (!promise) std::abort();
}

/// Runs a reader. It may refuse its input with an `Error`; what it gives must be as read.h
/// promises.
inline void check_reader(Purpose purpose, const std::function<void(const reading::Sink&)>& read) {
  const std::function<void(Record &&)> take = [](Record&& record) {
    for (const std::string& text :
         {record.key, record.split, record.title, record.text, record.meta}) {
      require(is_utf8(text) && text.find('\0') == std::string::npos);
    }
    for (const std::string& label : record.labels) require(!label.empty() && is_utf8(label));
    require(!record.columns || record.columns->size() == record.cells.size());
  };
  const std::function<void(const std::string&)> note = [](const std::string&) {};
  const reading::Settings settings(ReadOptions(), purpose);
  try {
    read({settings, take, note, std::make_shared<const std::string>("input")});
  } catch (const Error& error) {
    require(is_utf8(error.what()));
  }
}

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace fstore::fuzzing
