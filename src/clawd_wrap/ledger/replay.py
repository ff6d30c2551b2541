"""A saved log as plain lines: whole, or just one test's failure."""

import time
from contextlib import suppress

from clawd_wrap.errors import ClawdError
from clawd_wrap.kit.outcome import Failure
from clawd_wrap.ledger.digest import Digest
from clawd_wrap.ledger.logs import read_log
from clawd_wrap.ledger.once import note_replay
from clawd_wrap.reading.lines import Lines
from clawd_wrap.reading.plugins import installed
from clawd_wrap.store import StoreError, writing
from clawd_wrap.store.runs import RunRecord
from clawd_wrap.text import inert, shorten


def log_lines(run: RunRecord) -> list[str]:
    """The whole log. Its digest is noted, so that saving and scanning it does not count the run again."""
    lines, digest = _plain_lines(run), Digest()
    digest.feed("".join(f"{line}\n" for line in lines).encode())
    with suppress(StoreError), writing(patience=1) as db:
        note_replay(db, digest.key, time.time())
    return lines


def _plain_lines(run: RunRecord) -> list[str]:
    """What the terminal ended up showing of each line, with nothing left that could act on another terminal."""
    data = read_log(run.log)
    if data is None:
        reason = "its log has been deleted" if run.log else "no log was kept of it"
        raise ClawdError(f"cannot show that run: {reason} (see the settings logs and log_days)")
    stream = Lines()
    text = stream.feed(data) + stream.flush()
    return [inert(line.rpartition("\r")[2].expandtabs()) for line in text.split("\n")[1:]]


def failure_lines(run: RunRecord, failure: Failure) -> list[str]:
    log = _plain_lines(run)
    # Without a report, as under --tb=no, the lines that name the test are all that there is.
    lines = installed().excerpt(run.boss, failure, log) or [line for line in log if failure.name in line]
    if not lines:
        raise ClawdError(f"cannot find where the log reports {shorten(failure.name, 80)}; try `clawd last --log`")
    return lines
