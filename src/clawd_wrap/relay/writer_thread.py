"""Writes a flood on a thread of its own, so that the next block can be read meanwhile."""

import time
from collections.abc import Callable
from queue import Queue

from clawd_wrap.relay.streams import start_thread

BLOCKS_AHEAD = 4
_SLOW = 0.015  # seconds for one block


class WriterThread:
    """Runs ahead only of a quick terminal: on a slow one, Ctrl-C would be followed by all that was waiting.

    Making one raises RuntimeError if the system has no room for a thread.
    """

    def __init__(self) -> None:
        self._deliveries: Queue[Callable[[], None]] = Queue(BLOCKS_AHEAD)
        self._error: Exception | None = None
        self.is_quick = False
        start_thread(self._work)

    @property
    def busy(self) -> bool:
        return bool(self._deliveries.unfinished_tasks)

    def send(self, delivery: Callable[[], None]) -> None:
        """Raises what an earlier delivery raised."""
        self._deliveries.put(delivery)
        if self._error or not self.is_quick:
            self.wait()

    def wait(self) -> None:
        self._deliveries.join()
        if self._error:
            raise self._error

    def _work(self) -> None:
        while True:
            delivery, start = self._deliveries.get(), time.monotonic()
            try:
                if not self._error:
                    delivery()
            except Exception as error:
                self._error = error
            self.is_quick = time.monotonic() - start < _SLOW
            self._deliveries.task_done()
