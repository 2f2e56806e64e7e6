#pragma once

#include "api/report/subject.h"

// Each function gives the data for the template of its name in sections/, or null if the section
// has nothing to show. A member named `chart` is drawn by charts.js, and the member `terms` names
// the entries of the glossary that the section uses.

namespace fstore::report {

json summary_section(const Subject& subject);
json categories_section(const Subject& subject);
json mistakes_section(const Subject& subject);
json slices_section(const Subject& subject);
json trends_section(const Subject& subject);
json drift_section(const Subject& subject);
json learning_section(const Subject& subject);
json models_section(const Subject& subject);
json audit_section(const Subject& subject);
json experiments_section(const Subject& subject);

}  // namespace fstore::report
