#pragma once

// The library's public header. docs/library.md has an example.

// Models in memory, which need no store.
#include "base/monitor.h"
#include "model/bytes.h"
#include "model/explanation.h"
#include "model/in_memory.h"

// Results as tables and figures.
#include "render/markup.h"
#include "render/svg.h"

// A store, and one function for each thing that can be done with it.
#include "api/audit/audit.h"
#include "api/check/check.h"
#include "api/cross_validate.h"
#include "api/curve.h"
#include "api/drift.h"
#include "api/embed.h"
#include "api/evaluate.h"
#include "api/experiment/run.h"
#include "api/experiment/verify.h"
#include "api/explain.h"
#include "api/export/export.h"
#include "api/groups.h"
#include "api/ingest.h"
#include "api/label/label.h"
#include "api/label/labelling_session.h"
#include "api/predict.h"
#include "api/remove.h"
#include "api/report/report.h"
#include "api/retrain.h"
#include "api/select.h"
#include "api/sql.h"
#include "api/train.h"
#include "api/trend.h"
