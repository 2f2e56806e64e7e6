#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "read/input.h"

struct _xmlTextReader;

namespace fstore::reading {

/// Streams through an XML document with libxml2. Names are without their namespace prefix.
/// A document with a DTD is refused, so no entity is ever expanded or fetched.
class XmlReader {
 public:
  XmlReader(std::string name, Source source);
  ~XmlReader();
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;

  /// Moves to the next element's start. False at the end of the document.
  bool next_element();

  /// Calls `visit` at the start of each element inside the present one, at any depth.
  void for_each_inside(const std::function<void()>& visit);

  std::string_view name() const;

  /// Empty if the current element has no such attribute.
  std::string attribute(std::string_view name);

  /// Reads to the element's end.
  std::string text();

 private:
  bool advance();
  void for_each_node_inside(const std::function<void(int type)>& visit);

  std::string name_;
  Source source_;
  std::exception_ptr thrown_;
  _xmlTextReader* reader_;
};

}  // namespace fstore::reading
