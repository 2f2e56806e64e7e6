#include "api/report/glossary.h"

#include <algorithm>

namespace fstore::report {

namespace {

struct GlossaryEntry {
  std::string_view key, term, meaning;
};

constexpr GlossaryEntry glossary_entries[] = {
    {"test", "Test texts",
     "are labelled texts that are kept back to judge the model, which learns from the training "
     "texts."},
    {"held-out", "Held-out training texts",
     "were left out of a trial version of the model, and then used to judge that version."},
    {"precision", "Precision", "is the share of the labels that the model gives which are right."},
    {"recall", "Recall", "is the share of the true labels that the model finds."},
    {"f1", "F1",
     "combines precision and recall in one score from 0 to 1. It is high only if both are."},
    {"confusion", "A confusion",
     "is a kind of mistake: the label that the model should have given, and the one that it gave "
     "instead."},
    {"accuracy", "Accuracy", "is the share of the texts that get exactly their true labels."},
    {"micro-f1", "Micro-F1", "is the F1 of all labels together, so large categories count most."},
    {"macro-f1", "Macro-F1",
     "is the average of the categories' F1, so a rare category counts as much as a large one."},
    {"break-even", "Break-even",
     "is the precision if each category were given to exactly as many texts as truly have it."},
    {"feature", "Features", "are the words, phrases and other signs that a model looks at."},
    {"slice", "A slice", "is the texts that have the same value in a column, such as one country."},
    {"range", "The likely range",
     "is where the score on many more such texts would lie, with 95% confidence."},
    {"baseline", "The baseline", "is the score of always guessing the slice's commonest label."},
    {"drift", "Drift",
     "is a difference between new texts and the training texts that is too large to be chance. It "
     "is found without labels, so the accuracy to expect is an estimate."},
    {"Suspicion", "Suspicion", "runs from 0 to 1. From 0.5, the label is probably wrong."},
    {"Similarity", "Similarity", "is the share of their word pairs that two texts have in common."},
    {"Score", "A term's score",
     "is high if the term alone nearly settles the label. Check that new texts will have it too."},
    {"Doubt", "Doubt",
     "is high if the model is unsure of a text, so that its label would teach most."},
};

}  // namespace

json Glossary::explain(const json& terms) {
  json entries = json::array();
  for (const json& term : terms) {
    const std::string key = term;
    const auto* entry = std::ranges::find(glossary_entries, key, &GlossaryEntry::key);
    if (entry == std::end(glossary_entries)) fail("the report's glossary lacks '{}'", key);
    if (explained_.insert(key).second)
      entries.push_back({{"term", entry->term}, {"meaning", entry->meaning}});
  }
  return entries;
}

}  // namespace fstore::report
