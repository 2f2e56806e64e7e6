#pragma once

// The package works on a store in a process of its own, which is the wheel's `fstore` command.
//
// POSIX file locks belong to a process, and closing any descriptor of a file drops them all. SQLite
// can guard only against its own connections ("How To Corrupt An SQLite Database File", 2.2 and
// 2.3). Many builds of Python hold a private copy of SQLite, and even with a shared one, reading a
// database file's first bytes would drop the locks of the user's `sqlite3` connection.

namespace fstore::python {

/// Reads one request from the socket as JSON, and writes the replies as JSON Lines.
/// fstore/_worker.py is the other end.
void serve(int socket);

/// Prints the verbs and the options as JSON, for generate.py.
void print_declarations();

}  // namespace fstore::python
