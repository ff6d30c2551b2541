"""A small parser for POSIX and bash command lines: enough to tell which commands a line runs, and how."""
