"""Runs that ended while the store was busy wait in files beside it, for the next command."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from clawd_wrap.base import faults
from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import waiting_runs_folder
from clawd_wrap.ledger.entries import prepare
from clawd_wrap.ledger.recording import enter
from clawd_wrap.ledger.run import Run, decode_run, encode_run
from clawd_wrap.store import StoreError, writing

_RUNS_KEPT = 200


def keep_for_later(run: Run) -> bool:
    """False if that cannot be done either."""
    name = f"{time.time_ns()}-{os.urandom(4).hex()}.json"
    with suppress(OSError):
        if len(waiting()) < _RUNS_KEPT:
            fields = encode_run(run.masked()._replace(key=run.key or f"waiting {name}"))
            write_atomically(os.path.join(waiting_runs_folder(), name), json.dumps(fields).encode())
            return True
    return False


def waiting() -> list[Path]:
    """Oldest first."""
    return sorted(Path(waiting_runs_folder()).glob("[0-9]*-????????.json"))


def enter_waiting(patience: float) -> None:
    """Never fails. A run's key keeps two processes from entering it twice."""
    for path in waiting():
        try:
            entries = prepare([decode_run(json.loads(path.read_bytes()))], patience)
            with writing(patience=patience) as db:
                enter(db, entries)
        except StoreError:
            return
        except FileNotFoundError:
            continue
        except Exception as error:
            faults.log(f"the waiting run {path.name} was dropped: {faults.describe(error)}", error)
        with suppress(OSError):
            path.unlink()
