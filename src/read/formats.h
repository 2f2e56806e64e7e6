#pragma once

#include <string>
#include <vector>

#include "read/files.h"
#include "read/input.h"
#include "read/limits.h"
#include "read/settings.h"

// The readers of single files. `text` is decoded; `bytes` is not.

namespace fstore::reading {

/// SQLite or Reuters, if the first bytes identify either; otherwise `automatic`.
Format format_by_magic(Input& bytes);

/// Infers the format from the file's extension, then from its first lines. Defaults to `lines`.
Format shape_of_text(Input& text, const Settings& settings);

/// Like `shape_of_text`, but plain lines count as a table if the options refer to columns.
Format format_of_text(Input& text, const Settings& settings);

/// Throws, with advice, if the first bytes show that the file cannot be read as text.
void refuse_binary(Input& bytes, Format format, const Settings& settings);

/// CSV and TSV. `usual` is the delimiter to expect.
void read_delimited(Input& text, char usual, const Sink& sink);

/// A document per line, with `label` if that is not empty. Blank lines count only when predicting.
void read_lines(Input& text, const std::string& label, const Sink& sink);

void read_fasttext(Input& text, const Sink& sink);

void read_reuters(Input& text, const Sink& sink);

/// Whether the members of a zip file are those of an Office or OpenDocument file.
bool is_office_file(const std::vector<File>& members);

/// Reads the sheet that the settings name, or else the first visible one that has a table. Throws
/// if the Office file is no Excel workbook.
void read_workbook(const std::vector<File>& members, Expansion& expansion, const Sink& sink);

/// Reads the table or query that the settings give, or else the file's only table. Neither the
/// query nor the file's views can write, attach a database or run forever. If `disk_path` is empty,
/// `bytes` is first copied to a temporary file.
void read_sqlite(Input& bytes, const std::string& disk_path, Expansion& expansion,
                 const Sink& sink);

}  // namespace fstore::reading
