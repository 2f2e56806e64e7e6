#pragma once

#include "base/options.h"
#include "text/dataset.h"

namespace fstore {

/// Categories that a model must have, whether or not a document is labelled with them.
struct CategoryList {
  StringMap descriptions;  // by name; a description may be empty
  std::string file;        // a file that lists them, and that the caller has still to read

  /// Takes a JSON array of names, a JSON object of descriptions, or else the path of a file.
  Option option();

  /// The descriptions, by the names in `labels`, which are in byte order. A name matches a label
  /// whatever its letter case, and whether it has spaces or underscores.
  StringMap spelt_as(const std::vector<std::string>& labels) const;

  /// The same documents, whose labels also have these categories.
  std::shared_ptr<Dataset> added_to(const std::shared_ptr<Dataset>& documents) const;
};

/// Parses a JSON array of names, or an object of descriptions.
StringMap parse_category_json(std::string_view json);

}  // namespace fstore
