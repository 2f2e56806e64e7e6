#include "read/xml.h"

#include <libxml/xmlreader.h>

#include "base/error.h"
#include "read/limits.h"

namespace fstore::reading {

namespace {

std::string_view view_of(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

}  // namespace

XmlReader::XmlReader(std::string name, Source source)
    : name_(std::move(name)), source_(std::move(source)) {
  const auto supply = [](void* data, char* to, int room) {
    XmlReader& self = *static_cast<XmlReader*>(data);
    try {
      return static_cast<int>(self.source_(to, room));
    } catch (...) {
      self.thrown_ = std::current_exception();  // it must not cross libxml2's C frames
      return -1;
    }
  };
  reader_ =
      xmlReaderForIO(supply, nullptr, this, nullptr, nullptr,
                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA);
}

XmlReader::~XmlReader() { xmlFreeTextReader(reader_); }

bool XmlReader::advance() {
  const int status = xmlTextReaderRead(reader_);
  if (thrown_) std::rethrow_exception(thrown_);
  if (status < 0 || xmlTextReaderNodeType(reader_) == XML_READER_TYPE_DOCUMENT_TYPE) {
    fail("{}: expected well-formed XML with no DTD; save the file again, or as CSV", name_);
  }
  return status == 1;
}

bool XmlReader::next_element() {
  while (advance()) {
    if (xmlTextReaderNodeType(reader_) == XML_READER_TYPE_ELEMENT) return true;
  }
  return false;
}

void XmlReader::for_each_node_inside(const std::function<void(int)>& visit) {
  if (xmlTextReaderIsEmptyElement(reader_) == 1) return;
  const int depth = xmlTextReaderDepth(reader_);
  while (advance() && xmlTextReaderDepth(reader_) > depth) visit(xmlTextReaderNodeType(reader_));
}

void XmlReader::for_each_inside(const std::function<void()>& visit) {
  for_each_node_inside([&](int type) {
    if (type == XML_READER_TYPE_ELEMENT) visit();
  });
}

std::string_view XmlReader::name() const { return view_of(xmlTextReaderConstLocalName(reader_)); }

std::string XmlReader::attribute(std::string_view name) {
  std::string value;
  while (xmlTextReaderMoveToNextAttribute(reader_) == 1) {
    if (this->name() == name && xmlTextReaderIsNamespaceDecl(reader_) == 0) {
      value = view_of(xmlTextReaderConstValue(reader_));
    }
  }
  xmlTextReaderMoveToElement(reader_);
  return value;
}

std::string XmlReader::text() {
  std::string text;
  for_each_node_inside([&](int type) {
    if (type != XML_READER_TYPE_COMMENT) text += view_of(xmlTextReaderConstValue(reader_));
    if (text.size() > max_document_bytes) {
      fail("{}: a value may take {} MB and one is longer; split it", name_,
           max_document_bytes / megabyte);
    }
  });
  return text;
}

}  // namespace fstore::reading
