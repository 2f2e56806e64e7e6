#include "sql/open_models.h"

#include "model/bytes.h"
#include "store/format.h"
#include "store/models.h"
#include "store/sqlite_api.h"

namespace fstore {

std::shared_ptr<OpenModel> OpenModels::get(const Arguments& arguments, std::size_t i) {
  if (const auto bytes = arguments.blob(i)) return of_blob(*bytes);
  const Database db = session_->db();
  const std::string_view name = arguments.text(i);
  const std::size_t dot = name.find('.');
  const bool is_attached =
      dot != name.npos &&
      sqlite3_txn_state(db.handle(), std::string(name.substr(0, dot)).c_str()) >= 0;
  if (is_attached && !(is_store(db) && find_id(db, model_kind, name)))
    return attached(name.substr(0, dot), name.substr(dot + 1));
  if (by_name_.empty() && !is_store(db)) {
    fail(
        "this database is not a store, so it has no model '{0}'; pass a model as a blob, or ATTACH "
        "its file AS m and name it 'm.{0}'",
        name);
  }

  std::shared_ptr<void> reading = session_->reading_models();
  std::shared_ptr<Model> model = session_->model(name);
  std::shared_ptr<OpenModel>& open = by_name_[std::string(name)].open;
  if (!open || open->model != model) open = std::make_shared<OpenModel>(std::move(model));
  return {open.get(), [open, reading = std::move(reading)](OpenModel*) {}};
}

std::shared_ptr<OpenModel> OpenModels::of_blob(std::string_view bytes) {
  constexpr std::size_t most_bytes = 256 << 20;
  const std::string checksum(bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 8)));
  const auto known = by_checksum_.find(checksum);
  if (known != by_checksum_.end() && known->second.stamp == bytes) return known->second.open;
  auto open = std::make_shared<OpenModel>(model_from_bytes(bytes));
  if ((blob_bytes_ += bytes.size()) > most_bytes) {
    by_checksum_.clear();
    blob_bytes_ = bytes.size();
  }
  return (by_checksum_[checksum] = {std::string(bytes), std::move(open)}).open;
}

std::shared_ptr<OpenModel> OpenModels::attached(std::string_view schema, std::string_view name) {
  const AttachedModel stored(session_->db(), schema, name);
  Known& known = by_name_[fmt::format("{}\n{}", schema, name)];
  if (known.stamp != stored.stamp())
    known = {stored.stamp(), std::make_shared<OpenModel>(stored.load())};
  return known.open;
}

}  // namespace fstore
