"""Prints the Parquet or Arrow file on standard input as JSON. The `fstore` command runs this.

A failure is printed as a NUL byte and then its message.
"""

import signal
import sys
from collections.abc import Iterable
from typing import IO, Any

from fstore._frames import arrow_batches, write_json


def record_batches(file: IO[bytes]) -> Iterable[Any]:
    import pyarrow.ipc
    import pyarrow.parquet

    is_parquet = file.read(4) == b"PAR1"
    file.seek(0)
    if is_parquet:
        yield from pyarrow.parquet.ParquetFile(file).iter_batches(4096)
    else:
        reader = pyarrow.ipc.open_file(file)
        yield from map(reader.get_batch, range(reader.num_record_batches))


def main() -> None:
    # If the command is interrupted or stops reading, this ends without a word.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    output = sys.stdout.buffer
    try:
        write_json(arrow_batches(record_batches(sys.stdin.buffer)), output)
    except ImportError:
        output.write(b"\0found a Parquet or Arrow file; install pyarrow to read it")
    except Exception as error:
        output.write(f"\0pyarrow cannot read the file: {error}".strip().encode())


if __name__ == "__main__":
    main()
