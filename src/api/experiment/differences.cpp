#include "api/experiment/differences.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "model/model.h"

namespace fstore {

namespace {

bool is_same(const Value& stored, const Value& recomputed, double tolerance) {
  const auto* a = std::get_if<double>(&stored);
  const auto* b = std::get_if<double>(&recomputed);
  return stored == recomputed || (a != nullptr && b != nullptr && is_near(*a, *b, tolerance));
}

std::string shown(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("'{:.200}'", *text);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
  return "NULL";
}

std::optional<std::string> first_difference(const Aspect& aspect, const Table& stored,
                                            const Table& recomputed) {
  if (stored.rows.size() != recomputed.rows.size()) {
    return fmt::format("{}: {} rows are stored, and {} recomputed", aspect.what, stored.rows.size(),
                       recomputed.rows.size());
  }
  for (std::size_t row = 0; row < stored.rows.size(); ++row) {
    for (std::size_t column = 0; column < stored.columns.size(); ++column) {
      const Value& was = stored.rows[row][column];
      const Value& is = recomputed.rows[row][column];
      if (is_same(was, is, aspect.tolerance)) continue;
      std::string where(aspect.what);
      for (int key = 0; key < aspect.keys; ++key) {
        where += fmt::format(", {} {}", stored.columns[key], shown(stored.rows[row][key]));
      }
      return fmt::format("{}: {} is stored as {}, and recomputed as {}", where,
                         stored.columns[column], shown(was), shown(is));
    }
  }
  return std::nullopt;
}

template <class Real>
bool are_near(std::string_view stored, std::string_view recomputed) {
  Real a = 0;
  Real b = 0;
  std::memcpy(&a, stored.data(), sizeof a);
  std::memcpy(&b, recomputed.data(), sizeof b);
  return std::isnormal(a) && std::isnormal(b) && is_near(a, b, tolerance::weight);
}

/// Integers must be equal, and floating-point values within tolerance.
bool are_alike(std::string_view stored, std::string_view recomputed, std::string_view type) {
  if (stored.size() != recomputed.size()) return false;
  for (std::size_t at = 0, field = 0; at < stored.size(); ++field) {
    const char kind = type[field % type.size()];
    const std::size_t size = kind == 'b' ? 1 : kind == 'f' || kind == 'i' ? 4 : 8;
    const std::string_view a = stored.substr(at, size);
    const std::string_view b = recomputed.substr(at, size);
    if (a != b && !(kind == 'f' && are_near<float>(a, b)) &&
        !(kind == 'd' && are_near<double>(a, b)))
      return false;
    at += size;
  }
  return true;
}

/// Compares scores, because many small differences in weights could add up to a large one.
bool score_alike(const Model& stored, const Model& recomputed, Dataset& documents) {
  const Scores a = stored.score(documents);
  const Scores b = recomputed.score(documents);
  for (std::size_t row = 0; row < documents.rows(); ++row) {
    const auto near = [](double x, double y) { return is_near(x, y, tolerance::weight); };
    if (!std::ranges::equal(a[row], b[row], near)) return false;
  }
  return stored.categories() == recomputed.categories();
}

}  // namespace

bool is_near(double a, double b, double tolerance) {
  return std::abs(a - b) <= tolerance * (1 + std::abs(b));
}

Snapshot::Snapshot(Connection& db, std::span<const Aspect> aspects, std::string name)
    : db_(db), aspects_(aspects), name_(std::move(name)) {
  for (const Aspect& aspect : aspects_) tables_.push_back(read(aspect));
}

Table Snapshot::read(const Aspect& aspect) const {
  Table table;
  db_.query(aspect.sql, name_).send_to(table);
  return table;
}

void Snapshot::compare(std::vector<std::string>& differences) const {
  for (std::size_t i = 0; i < aspects_.size(); ++i) {
    const auto found = first_difference(aspects_[i], tables_[i], read(aspects_[i]));
    if (found) differences.push_back(*found);
  }
}

void compare_weights(const Model& stored, const Model& recomputed, Session& session,
                     std::vector<std::string>& differences) {
  const Parts::Map& kept = stored.parts().all();
  bool identical = true;
  for (const auto& [name, part] : recomputed.parts().all()) {
    const auto found = kept.find(name);
    const std::string_view was = found == kept.end() ? "" : found->second->read_all();
    const std::string_view is = part->read_all();
    if (was == is) continue;
    identical = false;
    if (!are_alike(was, is, part->type())) {
      return differences.push_back(fmt::format("weights: the part '{}' differs", name));
    }
  }
  if (!identical && !score_alike(stored, recomputed, *session.all_documents())) {
    differences.emplace_back("weights: the stored ones give other scores");
  }
}

}  // namespace fstore
