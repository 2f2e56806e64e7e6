#include "sql/registry.h"

#include "store/sqlite_api.h"

namespace fstore {

namespace {

struct Function {
  Signature signature;
  std::function<Value(Call&)> body;
  std::function<std::unique_ptr<Aggregate>()> start;

  void give(sqlite3_context* context, const Value& value) const {
    signature.gives_blob ? Result(context).bytes(value) : Result(context).value(value);
  }
};

/// Runs `work(function)`, and reports what it throws.
template <class Work>
void guarded(sqlite3_context* context, Work work) {
  const auto& function = *static_cast<const Function*>(sqlite3_user_data(context));
  try {
    work(function);
  } catch (const std::exception&) {
    sqlite3_result_error(context, current_error(function.signature.name).c_str(), -1);
  }
}

/// Runs `work(function, arguments)` unless a required argument is NULL.
template <class Work>
void with_arguments(sqlite3_context* context, int count, sqlite3_value** values, Work work) {
  guarded(context, [&](const Function& function) {
    const Arguments arguments(function.signature.parameters, {values, values + count});
    for (std::size_t i = 0; i < function.signature.required; ++i) {
      if (!arguments.given(i)) return;
    }
    work(function, arguments);
  });
}

void call_scalar(sqlite3_context* context, int count, sqlite3_value** values) {
  with_arguments(context, count, values, [&](const Function& function, const Arguments& arguments) {
    Call call(arguments, context);
    function.give(context, function.body(call));
  });
}

void step_aggregate(sqlite3_context* context, int count, sqlite3_value** values) {
  with_arguments(context, count, values, [&](const Function& function, const Arguments& arguments) {
    auto** state = static_cast<Aggregate**>(sqlite3_aggregate_context(context, sizeof(void*)));
    if (state == nullptr) throw std::bad_alloc();
    if (*state == nullptr) *state = function.start().release();
    (*state)->add(arguments);
  });
}

void finish_aggregate(sqlite3_context* context) {
  auto** state = static_cast<Aggregate**>(sqlite3_aggregate_context(context, 0));
  const std::unique_ptr<Aggregate> aggregate(state == nullptr ? nullptr : *state);
  if (aggregate)
    guarded(context,
            [&](const Function& function) { function.give(context, aggregate->result()); });
}

void define(Database db, const Function& function) {
  const Signature& signature = function.signature;
  const int flags = SQLITE_UTF8 |
                    (signature.purity == Purity::pure ? SQLITE_INNOCUOUS : SQLITE_DIRECTONLY) |
                    (signature.purity == Purity::reads_store ? 0 : SQLITE_DETERMINISTIC);
  const bool scalar = function.body != nullptr;
  for (std::size_t count = signature.required; count <= signature.parameters.size(); ++count) {
    const int code = sqlite3_create_function_v2(
        db.handle(), std::string(signature.name).c_str(), count, flags, new Function(function),
        scalar ? call_scalar : nullptr, scalar ? nullptr : step_aggregate,
        scalar ? nullptr : finish_aggregate,
        [](void* owned) { delete static_cast<Function*>(owned); });
    if (code != SQLITE_OK)
      fail("cannot define {}: {}", signature.name, sqlite3_errmsg(db.handle()));
  }
}

}  // namespace

const std::shared_ptr<void>* Call::recall(std::size_t i) const {
  return static_cast<const std::shared_ptr<void>*>(sqlite3_get_auxdata(context_, i));
}

void Call::remember(std::size_t i, std::shared_ptr<void> made) {
  sqlite3_set_auxdata(context_, i, new std::shared_ptr<void>(std::move(made)),
                      [](void* owned) { delete static_cast<std::shared_ptr<void>*>(owned); });
}

void Registry::scalar(Signature signature, std::function<Value(Call&)> body) {
  define(session_->db(), {std::move(signature), std::move(body), nullptr});
}

void Registry::aggregate(Signature signature, std::function<std::unique_ptr<Aggregate>()> start) {
  define(session_->db(), {std::move(signature), nullptr, std::move(start)});
}

}  // namespace fstore
