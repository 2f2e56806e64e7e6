#pragma once

#include <nanobind/nanobind.h>

#include <functional>

namespace fstore::python {

/// How long a piece of work may take, which decides what is worth doing around it.
enum class Length {
  instant,  // keeps the GIL, as getting it back could take longer than the work
  brief,    // releases the GIL
  lengthy,  // also shows progress, and stops for Ctrl-C
};

/// Runs `work`, which must not touch Python, for a `Watcher` of fstore/_watcher.py. Call it with
/// the GIL. The watcher is only ever used on the calling thread.
void watch(nanobind::handle watcher, Length length, const std::function<void()>& work);

}  // namespace fstore::python
