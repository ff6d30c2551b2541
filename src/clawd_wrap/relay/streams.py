"""What the threads that move bytes have in common."""

import os
import threading
from collections.abc import Callable
from select import select

_STACK = 1 << 19  # the usual 8 MB would count against `ulimit -v`


def start_thread(target: Callable[..., None], *arguments: object) -> None:
    """Raises RuntimeError if the system has no room for one."""
    threading.stack_size(_STACK)
    threading.Thread(target=target, args=arguments, daemon=True).start()


def write_all(descriptor: int, data: bytes) -> None:
    """Also to a descriptor that another process has made non-blocking."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select([], [descriptor], [])
