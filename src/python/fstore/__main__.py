"""The `fstore` command."""

import os
import sys

NATIVE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "native")
COMMAND = os.path.join(NATIVE, "fstore")


def environment() -> dict[str, str]:
    """Tells the command which Python to ask to read a Parquet file."""
    return {**os.environ, "FSTORE_PYTHON": sys.executable}


def main() -> None:
    os.execve(COMMAND, ["fstore", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
