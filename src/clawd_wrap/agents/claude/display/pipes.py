"""Reading from a pipe that may never end."""

import os
import select
import time

SIZE_LIMIT = 1 << 20


def read_within(descriptor: int, seconds: float, *, enough: bytes | None = None) -> bytes | None:
    """What arrives before the end, the size limit or the deadline; None if the deadline passed in silence.

    Data that ends in `enough` gets only a moment more, in case the writer never closes its end.
    """
    data, deadline = b"", time.monotonic() + seconds
    while len(data) < SIZE_LIMIT:
        left = max(deadline - time.monotonic(), 0)
        if enough and data.rstrip().endswith(enough):
            left = min(left, 0.05)
        if not select.select([descriptor], [], [], left)[0]:
            return data or None
        if not (block := os.read(descriptor, 1 << 16)):
            break
        data += block
    return data
