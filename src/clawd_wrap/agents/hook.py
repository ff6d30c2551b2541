"""The entry point of `clawd hook`. It exits 0 on any input, and prints nothing but its reply."""

import gc
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from clawd_wrap.agents.adapter import DEFAULT_AGENT, Adapter, agent_named
from clawd_wrap.agents.events import Reply
from clawd_wrap.agents.fields import Fields
from clawd_wrap.base import faults
from clawd_wrap.base.environment import is_disabled
from clawd_wrap.base.errors import ClawdError

_PAYLOAD_LIMIT = 64 << 20
_OBJECTS_BEFORE_COLLECTING = 100_000
"""More than most events make. At the default, searching fresh modules for garbage takes 4% of one."""


class Response(NamedTuple):
    output: bytes = b""
    chores: tuple[Callable[[], object], ...] = ()
    """Done once the client has the output."""


def main(arguments: list[str]) -> NoReturn:
    words = [part for argument in arguments for part in argument.split("=", 1)]
    options = dict(zip(words[::2], words[1::2], strict=False))
    serve(lambda data: _answer(data, options.get("--agent", DEFAULT_AGENT), options.get("--route", "")))


def serve(answer: Callable[[bytes], int]) -> NoReturn:
    """Gives `answer` the payload, and exits with the status that it returns, or else with 0."""
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    status = 0
    try:
        if os.isatty(0):
            os.write(2, b"clawd: hook is run by a coding agent, with a payload on standard input; see clawd install\n")
        else:
            with open(0, "rb", closefd=False) as source:
                data = source.read(_PAYLOAD_LIMIT + 1)
            status = 0 if is_disabled() else answer(data)
    finally:
        os._exit(status)


def take_stream(stream: int) -> int:
    """A copy of it, with the standard streams silenced: a stray print, such as a plugin's, would reach the model."""
    channel, nowhere = os.dup(stream), os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    return channel


def respond(data: bytes, agent: str = DEFAULT_AGENT, route: str = "") -> Response:
    with _logging_faults():
        return _respond(agent, agent_named(agent).adapter(_parse(data), time.time(), route))
    return Response()


def _respond(agent: str, adapter: Adapter) -> Response:
    if adapter.is_foreign():
        return Response()
    adapter.before()
    if not (events := adapter.events()):
        return Response(adapter.encode(Reply()))
    # Only now, because a hook before a tool has no event, and comes with every call.
    from clawd_wrap.agents import handlers, spool

    session, reply = adapter.session(), Reply()
    spool.write_checks(agent, session.id, session.transcript, session.sandbox_folders)
    if session.is_known_by_pid:
        spool.name_client(session.pid, session.id)
    for event in events:
        handlers.handle(session, event, reply)
    with _logging_faults():  # the store already holds the reply as given
        adapter.after(reply)
    return Response(adapter.encode(reply), tuple(handlers.chores(session, events, reply)))


def _answer(data: bytes, agent: str, route: str) -> int:
    with open(take_stream(1), "wb") as sink:
        response = respond(data, agent, route)
        sink.write(response.output)
    for chore in response.chores:
        with _logging_faults():
            chore()
    return 0


def _parse(data: bytes) -> Fields:
    if len(data) > _PAYLOAD_LIMIT:
        raise ClawdError("the payload is too large")
    try:
        return Fields(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise ClawdError(f"the payload is not JSON: {error}") from error


@contextmanager
def _logging_faults() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        faults.log(f"hook: {faults.describe(error)}", None if isinstance(error, ClawdError) else error)
