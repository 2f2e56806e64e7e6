#include "api/report/report.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/report/contents.h"
#include "api/report/page.h"
#include "base/version.h"
#include "store/predictions.h"

namespace fstore {

std::string render_report(Store& store, const std::optional<std::string>& model) {
  require_sound_predictions(store.db());
  nlohmann::json data = report_contents(store, model);
  data["store"] = std::filesystem::path(store.path()).filename().string();
  data["version"] = fstore_version;
  return render_page(data);
}

}  // namespace fstore
