#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "sql/arguments.h"
#include "store/session.h"

namespace fstore {

/// A function that reads the store, or runs SQL that it is given, may not be called by a stored
/// view or trigger. This stops the schema of an untrusted file from abusing the function.
/// The same holds for `reads_files`, but such a function is deterministic, so SQLite calls it only
/// once for constant arguments.
enum class Purity { pure, reads_store, reads_files };

/// How a function is called. If a required argument is NULL, a scalar returns NULL, a table has no
/// rows, and an aggregate skips the row. NULL for an optional argument means the default.
struct Signature {
  std::string_view name;
  std::vector<std::string_view> parameters;
  std::size_t required;
  Purity purity = Purity::pure;
  bool gives_blob = false;
};

/// One call of a scalar function.
struct Call : Arguments {
  Call(const Arguments& arguments, sqlite3_context* context)
      : Arguments(arguments), context_(context) {}

  /// Returns `make()`, cached for the rest of the statement if argument `i` is constant.
  template <class Make>
  auto remembered(std::size_t i, Make make) {
    using Pointer = decltype(make());
    if (const std::shared_ptr<void>* known = recall(i)) {
      return std::static_pointer_cast<typename Pointer::element_type>(*known);
    }
    Pointer made = make();
    remember(i, made);
    return made;
  }

 private:
  const std::shared_ptr<void>* recall(std::size_t i) const;
  void remember(std::size_t i, std::shared_ptr<void> made);

  sqlite3_context* context_;
};

class Aggregate {
 public:
  virtual ~Aggregate() = default;
  virtual void add(const Arguments& row) = 0;

  /// Not called if there was no row: the result is then NULL.
  virtual Value result() const = 0;
};

struct TableFunction;

/// Defines functions on one connection. Their exceptions become SQL errors.
class Registry {
 public:
  explicit Registry(std::shared_ptr<Session> session) : session_(std::move(session)) {}

  const std::shared_ptr<Session>& session() const { return session_; }

  void scalar(Signature signature, std::function<Value(Call&)> body);
  void aggregate(Signature signature, std::function<std::unique_ptr<Aggregate>()> start);
  void table(TableFunction function);

 private:
  std::shared_ptr<Session> session_;
};

}  // namespace fstore
