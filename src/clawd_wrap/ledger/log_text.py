"""A saved log as plain lines: whole, or just one test's failure."""

import os
import re
import shlex
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.secrets import hide, secret_values
from clawd_wrap.base.text import inert, shorten
from clawd_wrap.ledger.duplicates import Digest, note_replay
from clawd_wrap.ledger.logs import read_log, read_reports
from clawd_wrap.output.lines import Lines
from clawd_wrap.registry.plugins import installed
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.parsing import untwinned
from clawd_wrap.store import StoreError, writing
from clawd_wrap.store.runs import RunRecord

_QUALIFIER_END = re.compile(r" [›>] |::?|[/.#](?=\w)")
_QUALIFIERS_DROPPED = 20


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
    # Masked when it was saved, unless by an earlier release, or colours stood in the middle of a secret.
    text = hide(stream.feed(data) + stream.flush(), secret_values(os.environ, shlex.join(run.argv)))
    return [inert(line.rpartition("\r")[2].expandtabs()) for line in text.split("\n")[1:]]


def failure_lines(run: RunRecord, failures: Sequence[Failure]) -> list[str]:
    """Their reports with an empty line between. One that several share is given once."""
    kept = read_reports(run.log)
    needs_log = any(failure.name not in kept for failure in failures)
    has_causes = all(failure.cause and failure.cause.message for failure in failures)
    log = _plain_lines(run) if needs_log and (read_log(run.log) is not None or not has_causes) else []
    found = (_report(run.boss, failure, log, kept.get(failure.name, "")) for failure in failures)
    reports = dict.fromkeys(tuple(report) for report in found if report)
    if not reports:
        raise ClawdError(f"cannot find where the log reports {shorten(failures[0].name, 80)}; try `clawd last --log`")
    return [line for report in reports for line in ("", *report)][1:]


def _report(boss: str, failure: Failure, log: list[str], kept: str) -> list[str]:
    """What the reader kept is whole even if the log was cut."""
    report = [inert(line.expandtabs()) for line in kept.split("\n")] if kept else []
    return installed().excerpt(boss, failure, log, report) or lines_naming(failure.name, log) + _cause_lines(failure)


def _cause_lines(failure: Failure) -> list[str]:
    """The ledger has these when the log is gone."""
    if not (failure.cause and failure.cause.message):
        return []
    places = [f"  at {file}:{line}" if line else f"  at {file}" for file, line in failure.cause.frames]
    return list(map(inert, [failure.cause.message, *places]))


def lines_naming(name: str, log: list[str]) -> list[str]:
    """All that there is without a report, as under --tb=no. The runner may print the name without its file or group."""
    starts = [0, *(match.end() for match in islice(_QUALIFIER_END.finditer(name), _QUALIFIERS_DROPPED))]
    own_names = filter(None, (spelling[start:] for start in starts for spelling in (name, untwinned(name)[0])))
    return next(filter(None, ([line for line in log if own in line] for own in own_names)), [])
