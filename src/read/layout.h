#pragma once

#include <string>
#include <vector>

#include "read/files.h"
#include "read/limits.h"
#include "read/settings.h"

// What the files of a folder or archive mean, and which of them to read.

namespace fstore::reading {

struct Placed {
  const File* file;
  std::string split;  // from a train or test folder above it
  std::string label;  // its class's folder, if it is in one
  std::string name;   // its path below that
};

struct Layout {
  /// Whether each file is a document in its class's folder, rather than a file of documents.
  bool by_class = false;
  std::vector<Placed> files;  // ordered by split, name and label
  std::vector<std::string> passed_over;
};

/// In an archive, one folder around everything is only wrapping.
Layout lay_out(const std::vector<File>& files, bool in_archive, const Settings& settings);

/// The split that each path's name gives, or its folder's. All are "" unless train and test both
/// occur.
std::vector<std::string> splits_by_name(const std::vector<std::string>& paths);

/// The class that each path would be the file of. All are "" unless the names look like a set of
/// classes, or `forced`.
std::vector<std::string> classes_by_name(const std::vector<std::string>& paths, bool forced);

/// How sure it is that a file holds documents. Only the surest kinds in a folder are read.
enum class Promise { none, database, plain, table, declared };

/// Looks at the start of each file, moves the less sure to `passed_over`, and returns the promise
/// of those that are left.
Promise keep_surest(Layout& layout, Expansion& expansion, const Sink& sink);

void note_passed_over(std::vector<std::string> names, const Sink& sink);

/// The path of a file in a folder or archive, as the user would write it.
std::string inner_path(const std::string& outer, const std::string& name);

/// Reads each file as one document, keyed SPLIT/CLASS/NAME. Files of one split with the same name
/// and content are one document with all their classes, keyed by the first.
void read_documents(const std::vector<Placed>& files, Expansion& expansion, const Sink& sink);

}  // namespace fstore::reading
