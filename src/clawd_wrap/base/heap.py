"""Readies the C heap for streaming."""

_RESERVE = 8 << 20


def keep_freed_memory() -> None:
    """Stop glibc from giving each freed block of output back to the kernel, only to fault it in again for the next.

    It keeps up to twice the largest mapping that it has seen freed. This one is never touched, so it costs nothing.
    """
    bytes(_RESERVE)
