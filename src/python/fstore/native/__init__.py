"""The compiled files: the module `core`, the command, the extension and their libraries."""
