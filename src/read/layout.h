#pragma once

#include <string>
#include <vector>

#include "read/files.h"
#include "read/limits.h"
#include "read/settings.h"

// Infers splits and classes from the paths in a folder or archive, and chooses the files to read.

namespace fstore::reading {

struct Placed {
  const File* file;
  std::string split;  // from a train or test folder above it
  std::string label;  // its class's folder, if it is in one
  std::string name;   // its path below the split and class folders
};

struct Layout {
  /// Whether each file is a document in its class's folder, rather than a file of documents.
  bool by_class = false;
  std::vector<Placed> files;  // ordered by split, name and label
  std::vector<std::string> passed_over;
};

/// In an archive, a single top-level folder is ignored.
Layout lay_out(const std::vector<File>& files, bool in_archive, const Settings& settings);

/// The split that each file's name, or else its folder's name, implies. All are "" unless both
/// train and test occur.
std::vector<std::string> splits_by_name(const std::vector<std::string>& paths);

/// The class that each file's name implies, for data with one file per class. All are "" unless the
/// names look like a set of classes or `forced` is set.
std::vector<std::string> classes_by_name(const std::vector<std::string>& paths, bool forced);

/// How likely a file is to hold documents, in rising order. Only a folder's likeliest are read.
enum class Promise { none, database, plain, table, declared };

/// Inspects the start of each file, moves the less likely files to `passed_over`, and returns the
/// `Promise` of the remaining files.
Promise keep_surest(Layout& layout, Expansion& expansion, const Sink& sink);

void note_passed_over(std::vector<std::string> names, const Sink& sink);

/// The path of a file in a folder or archive, as the user would write it.
std::string inner_path(const std::string& outer, const std::string& name);

/// Reads each file as one document, keyed SPLIT/CLASS/NAME. Files in one split with the same name
/// and content become one multi-label document, with the key of the first file.
void read_documents(const std::vector<Placed>& files, Expansion& expansion, const Sink& sink);

}  // namespace fstore::reading
