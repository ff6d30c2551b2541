import math
import os
import threading
import tty
from functools import partial
from types import SimpleNamespace

import pytest

from clawd_wrap.relay import writer_thread
from clawd_wrap.relay.terminal_sync import TerminalSync
from clawd_wrap.relay.writer_thread import WriterThread
from tests.support.terminal import PATIENCE


def test_it_runs_ahead_of_a_quick_terminal_and_keeps_the_order(monkeypatch):
    monkeypatch.setattr(writer_thread, "_SLOW", math.inf)
    sender, delivered, released = WriterThread(), [], threading.Event()
    sender.send(list)
    sender.send(partial(released.wait, PATIENCE))
    for number in range(writer_thread.BLOCKS_AHEAD):
        sender.send(partial(delivered.append, number))
    assert (sender.busy, delivered) == (True, [])
    released.set()
    sender.wait()
    assert (sender.busy, delivered) == (False, list(range(writer_thread.BLOCKS_AHEAD)))


def test_it_keeps_step_with_a_slow_one(monkeypatch):
    monkeypatch.setattr(writer_thread, "_SLOW", 0)
    sender, delivered = WriterThread(), []
    for number in range(50):
        sender.send(partial(delivered.append, number))
        assert delivered[-1:] == [number]


def test_after_an_error_nothing_more_is_written(monkeypatch):
    monkeypatch.setattr(writer_thread, "_SLOW", math.inf)
    sender, delivered = WriterThread(), []
    with pytest.raises(OSError):
        for delivery in (list, partial(os.write, -1, b"x"), partial(delivered.append, "late")):
            sender.send(delivery)
        sender.wait()
    with pytest.raises(OSError):
        sender.send(partial(delivered.append, "later"))
    assert delivered == []


def test_a_block_that_waited_gets_its_carriage_returns_if_the_terminal_went_raw():
    master, terminal = os.openpty()
    sync = TerminalSync(SimpleNamespace(target=terminal, source=master, pty_path="", first_modes=None))
    assert sync.made_up_for(b"a\nb\r\n") == b"a\nb\r\n"
    tty.setraw(terminal)
    assert sync.made_up_for(b"a\nb\r\n") == b"a\r\nb\r\r\n"
    os.close(master)
    os.close(terminal)
