#pragma once

#include <string>
#include <string_view>

// Ctrl-C may come at any point of any thread, and oneTBB calls std::terminate when it runs out of
// memory or threads. Almost nothing is safe to call at such a point, so the program starts itself
// again in the same process. That ends every thread and drops every lock, and the new program
// tidies the store as the next command would after a crash. Unlike Monitor::cancelled, this also
// works while a thread is blocked on a pipe or cannot go on.

namespace fstore {

constexpr std::string_view out_of_resources =
    "out of memory or threads, so any unfinished step was undone; raise the limit, or try "
    "--threads 1";

/// From now on SIGINT, SIGTERM, SIGHUP and std::terminate undo what is not committed, and leave no
/// journal or unfinished file behind.
void undo_on_interrupt(const std::string& store_path);

/// If the program has just started itself again, tidies up and ends the process.
void finish_interrupt(int count, const char* const* words);

}  // namespace fstore
