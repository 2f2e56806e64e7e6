#include "jobs/document_choice.h"

#include "read/names.h"
#include "store/splits.h"

namespace fstore {

bool chooses_documents(const Options& options) {
  return options.has(option::chosen_split) || options.has(option::chosen_where);
}

void require_chosen_split(Database db, const Options& options) {
  if (!options.has(option::chosen_split)) return;
  const std::string split = reading::normal_split(options.text(option::chosen_split));
  if (split == unlabelled_split || db.integer("SELECT 1 FROM documents WHERE split = ?", split))
    return;
  fail("no stored document is in the split '{}'; fstore info lists the splits", split);
}

std::string document_condition(const Options& options) {
  std::string condition = "1";
  if (options.has(option::chosen_where))
    condition = fmt::format("(\n{}\n)", options.text(option::chosen_where));
  if (options.has(option::chosen_split)) {
    condition +=
        " AND split = " + quote_text(reading::normal_split(options.text(option::chosen_split)));
  }
  return condition;
}

}  // namespace fstore
