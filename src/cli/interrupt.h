#pragma once

#include <string>
#include <string_view>

// Ctrl-C can arrive at any point in any thread, and oneTBB calls std::terminate when it runs out of
// memory or threads. Almost nothing is safe to call then, so the handler re-executes the program
// with `exec`. That ends every thread and drops every lock, and the new image recovers the store as
// it would after a crash. Unlike Monitor::cancelled, this also works while a thread is blocked on a
// pipe or cannot continue.

namespace fstore {

constexpr std::string_view out_of_resources =
    "out of memory or threads, so any unfinished step was undone; raise the limit, or try "
    "--threads 1";

/// Installs handlers so that SIGINT, SIGTERM, SIGHUP and std::terminate roll back uncommitted work,
/// and leave no journal or unfinished file behind.
void undo_on_interrupt(const std::string& store_path);

/// If a handler has just re-executed the program, recovers the store and ends the process.
void finish_interrupt(int count, const char* const* words);

}  // namespace fstore
