"""Claude Code's sandbox cannot write the store, so runs wait in its temporary folder for a hook.

Anything in the sandbox can write there, and the hook runs outside it: what it finds is checked like any other input.
"""

import json
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from clawd_wrap.base import faults
from clawd_wrap.base.files import write_atomically
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.ledger.places import locate
from clawd_wrap.ledger.recording import enter
from clawd_wrap.ledger.run import Run, decode_run, encode_run
from clawd_wrap.ledger.snapshots import snapshot_since
from clawd_wrap.store import StoreError, writing

FILE_LIMIT = 32 << 20
_FILES_AT_ONCE = 100
_FILE_NAME = r"[0-9]+-[0-9a-f]{8}\.json"


def spool(folder: str, run: Run) -> None:
    run = run.masked()._replace(argv=(), variables=None)
    fields = encode_run(run)
    write_atomically(os.path.join(folder, f"{time.time_ns()}-{os.urandom(4).hex()}.json"), json.dumps(fields).encode())


def drain(folder: str, session: str, now: float) -> None:
    """Record the session's waiting runs, oldest first, and remove them."""
    with suppress(OSError), _opened(folder) as descriptor:
        names = sorted(name for name in os.listdir(descriptor) if re.fullmatch(_FILE_NAME, name))
        for name in names[:_FILES_AT_ONCE]:
            _take(descriptor, name, session, now)


@contextmanager
def _opened(folder: str) -> Iterator[int]:
    """Refuses a link in either of the two names that the sandbox controls."""
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    with ExitStack() as stack:
        stack.callback(os.close, parent := os.open(os.path.dirname(folder), flags))
        stack.callback(os.close, descriptor := os.open(os.path.basename(folder), flags, dir_fd=parent))
        yield descriptor


def _take(folder: int, name: str, session: str, now: float) -> None:
    try:
        run = _unspool(_read(folder, name))
        # No argv and no log: nothing that the sandbox wrote is ever run or opened outside it.
        run = run._replace(source="wrapper", session=session, argv=(), variables=None, log=None, key=f"spool {name}")
        entries = prepare([_with_snapshot(run._replace(finished_at=min(run.finished_at, now), started_at=None))])
        with writing(patience=5) as db:
            enter(db, entries)
    except FileNotFoundError:  # another hook was quicker
        return
    except StoreError:
        raise
    except Exception as error:
        faults.log(f"the spooled run {name} was dropped: {faults.describe(error)}")
    with suppress(OSError):
        os.unlink(name, dir_fd=folder)


def _with_snapshot(run: Run) -> Run:
    """The sandbox could not write one."""
    location = locate(os.path.join(run.cwd, run.folder), run.outcome.boss or "").location
    return run._replace(snapshot=snapshot_since(location, run.start) if run.duration else None)


def _read(folder: int, name: str) -> bytes:
    with open(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb") as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode) or status.st_uid != os.getuid() or status.st_size > FILE_LIMIT:
            raise ValueError("it is not a small file of this user's")
        return file.read(FILE_LIMIT)


def _unspool(data: bytes) -> Run:
    run = decode_run(json.loads(data))
    if not _fits(run, Run):
        raise ValueError("a field has the wrong type")
    if run.position and not re.fullmatch(r"[0-9a-f]*", run.position.commit or ""):
        raise ValueError("its commit is no id")
    return run


def _fits(value: Any, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_fits(value, choice) for choice in arguments)
    if origin is Literal:
        return value in arguments
    if origin:
        return isinstance(value, origin) and all(_fits(item, arguments[0]) for item in value)
    if kind in (int, float):
        return type(value) in (int, kind) and abs(value) < 1e12
    if hasattr(kind, "_fields"):
        return isinstance(value, kind) and all(map(_fits, value, kind.__annotations__.values()))
    return isinstance(value, kind)
