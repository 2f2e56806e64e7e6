#pragma once

#include "base/table.h"

// Tables for documents. Numbers are aligned right, and no text is taken for markup.

namespace fstore {

constexpr int usual_digits = 4;

/// A table in GitHub's Markdown.
std::string to_markdown(const Table& table, int digits = usual_digits);

/// A `tabular` environment, which needs no package.
std::string to_latex(const Table& table, int digits = usual_digits);

}  // namespace fstore
