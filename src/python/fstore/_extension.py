"""The SQL functions, for a connection of the user's own."""

import _sqlite3
import ctypes
import os
import sqlite3
import sys

from fstore.__main__ import NATIVE

_ENABLE_LOAD_EXTENSION = 1005  # SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, for the C interface alone


def extension_path() -> str:
    """The SQLite extension's file, for the `sqlite3` shell or another driver to load."""
    return os.path.join(NATIVE, "fstore.so")


def load(connection: sqlite3.Connection) -> None:
    """Adds the fs_ functions to a connection. Afterwards, loading extensions is switched off."""
    if not hasattr(connection, "enable_load_extension"):
        _load_through_c(connection)
        return
    connection.enable_load_extension(True)
    try:
        connection.load_extension(extension_path())
    finally:
        connection.enable_load_extension(False)


def _load_through_c(connection: sqlite3.Connection) -> None:
    """Python leaves out `load_extension` unless it is built with it, but its SQLite has it."""
    if not isinstance(connection, sqlite3.Connection):
        raise TypeError(f"expected a sqlite3.Connection, found {type(connection).__name__}")
    connection.cursor().close()  # raises if the connection is closed, or is another thread's
    sqlite = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    known_layout = sys.implementation.name == "cpython" and sys.version_info < (3, 15)
    if not known_layout or not hasattr(sqlite, "sqlite3_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 cannot load extensions; run the SQL with "
            "fstore.open(path).sql(), or use the Python of Debian, Ubuntu or conda-forge"
        )
    # In these versions, the handle is the first member of the connection's C structure.
    handle = ctypes.c_void_p.from_address(id(connection) + object.__basicsize__)
    message = ctypes.c_char_p()
    sqlite.sqlite3_db_config(handle, _ENABLE_LOAD_EXTENSION, 1, None)
    path = os.fsencode(extension_path())
    failed = sqlite.sqlite3_load_extension(handle, path, None, ctypes.byref(message))
    sqlite.sqlite3_db_config(handle, _ENABLE_LOAD_EXTENSION, 0, None)
    if failed:
        said = (message.value or b"cannot load the extension").decode(errors="replace")
        sqlite.sqlite3_free(message)
        raise sqlite3.OperationalError(said)
