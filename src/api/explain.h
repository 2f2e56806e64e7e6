#pragma once

#include "model/explanation.h"
#include "store/store.h"

namespace fstore {

struct ExplainOptions {
  std::string model = "default";
  std::string title;
  std::optional<std::string> key;
  std::optional<std::string> document;
  std::optional<std::string> category;
  std::size_t limit = 15;

  OptionList options();
};

/// Explains a text or, if the options name one, a stored document.
std::vector<Explained> explain(Store& store, const std::string& text,
                               const ExplainOptions& options = {});

}  // namespace fstore
