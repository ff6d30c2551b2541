"""Each run's output and its failures' reports, kept private and capped in size and age."""

import json
import os
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from clawd_wrap.base.files import write_atomically
from clawd_wrap.base.folders import state_path
from clawd_wrap.base.secrets import ends_of, hide, secret_values
from clawd_wrap.game.pet import DAY
from clawd_wrap.pet.projects import work_tree
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.settings import Settings, load_settings

LOGS_KEPT = 100
"""For each project."""
LOGS_KEPT_IN_ALL = 1000

_REPORTS = ".reports"
_HEAD_SHARE = 8
_ECHOED_COMMAND = rb"(?m)^(?:[^\s$]{0,200}\$|\+{1,9}|export) (.{1,4000})"
_COMMANDS_READ = 200
_NAME = r"[0-9]{10,20}-(?:[0-9a-f]{8})?[0-9a-f]{4}\.log"  # the time, the project, and chance


class RunLog:
    """Holds the start and the end of the output in bounded memory; failures are reported near the end."""

    def __init__(self, settings: Settings, command: str = "") -> None:
        self._command, folder = command, os.getcwd()
        self._project = f"{zlib.crc32(os.fsencode(work_tree(folder) or folder)):08x}"
        self._days = None if settings.problems else settings.whole("log_days")
        self._limit = settings.whole("log_limit_kb") * 1024 if settings.flag("logs") else 0
        self._kept = bytearray()
        self._dropped = 0
        self._learnt: list[str] = []

    def feed(self, data: bytes) -> None:
        if self._limit:
            self._kept += data
            if len(self._kept) > 2 * self._limit:
                self._trim()

    def learn_secrets(self, commands: Iterable[str]) -> list[str]:
        """For a saved log: hides those of these commands, and of the others that it shows. Returns their values."""
        echoed = map(os.fsdecode, re.findall(_ECHOED_COMMAND, bytes(self._kept))[:_COMMANDS_READ])
        lines = list(dict.fromkeys([*commands, *echoed]))[:_COMMANDS_READ]
        self._learnt = list({value for line in lines for value in secret_values({}, line)})[:_COMMANDS_READ]
        return self._learnt

    def save(self) -> str | None:
        """Write what was fed since the last call, and return the log's name."""
        name = self._write() if self._limit else None
        if self._days is not None:  # also with logs turned off, for those from before
            _prune(self._days, name)
        return name

    def _write(self) -> str | None:
        self._trim()
        name, data = f"{time.time_ns()}-{self._project}{os.urandom(2).hex()}.log", self._masked()
        self._kept, self._dropped = bytearray(), 0
        try:
            write_atomically(state_path("logs", name), data)
        except OSError:
            return None  # the store fails for the same reason, and says so
        return name

    def _masked(self) -> bytes:
        values = [*secret_values(os.environ, self._command), *self._learnt]
        if not self._dropped:
            return _hidden(self._kept, values)
        cut = self._limit // _HEAD_SHARE
        head, tail = _hidden(self._kept[:cut], values), _hidden(self._kept[cut:], values)
        # The cut may have gone through a secret, whose halves would not be recognised.
        margin = max((len(os.fsencode(value)) for value in values), default=0)
        note = f"\n[clawd: {self._dropped + len(head[:margin]) + len(tail[:margin]):,} bytes were not kept]\n"
        return head[: max(len(head) - margin, 0)] + note.encode() + tail[margin:]

    def _trim(self) -> None:
        head, excess = self._limit // _HEAD_SHARE, max(len(self._kept) - self._limit, 0)
        del self._kept[head : head + excess]
        self._dropped += excess


def read_log(name: str | None) -> bytes | None:
    try:
        with open(state_path("logs", os.path.basename(name or "")), "rb") as file:
            return file.read()
    except OSError:
        return None


def save_reports(log: str | None, failures: Sequence[Failure]) -> None:
    """Those of a masked run. Beside the log, which may have been cut, and within the same limit."""
    reports = [(each.name, each.cause.report) for each in failures if each.cause and each.cause.report]
    if not (log and reports):
        return
    room, lines = load_settings().whole("log_limit_kb") * 1024, []
    for name, report in reports:
        line = json.dumps([name, report]) + "\n"
        if (room := room - len(line)) < 0:
            break
        lines.append(line)
    with suppress(OSError):  # the suites of one command share its log
        write_atomically(
            state_path("logs", log + _REPORTS), (read_log(log + _REPORTS) or b"") + "".join(lines).encode()
        )


def read_reports(log: str | None) -> dict[str, str]:
    """By the test's name, or that of the file which did not load."""
    with suppress(ValueError):
        return dict(map(json.loads, (read_log(f"{log}{_REPORTS}") or b"").splitlines()))
    return {}


def remove_logs_except(kept: set[str]) -> int:
    doomed = [name for name in _saved() if name not in kept]
    for name in doomed:
        _remove(name)
    return len(doomed)


def _remove(name: str) -> None:
    for file in (name + _REPORTS, name):
        with suppress(FileNotFoundError):
            os.unlink(state_path("logs", file))


def _hidden(output: bytearray, values: list[str]) -> bytes:
    data = bytes(output)
    present = [value for value in values if any(os.fsencode(end) in data for end in ends_of(value))]
    return os.fsencode(hide(os.fsdecode(data), present)) if present else data


def _saved() -> list[str]:
    """Newest first. CLAWD_HOME may hold the user's own logs too."""
    try:
        return sorted((name for name in os.listdir(state_path("logs")) if re.fullmatch(_NAME, name)), reverse=True)
    except OSError:
        return []


def _prune(days: int, latest: str | None) -> None:
    oldest, kept = time.time() - days * DAY, Counter[str]()
    for name in sorted(_saved(), key=lambda name: name != latest):
        project = name.partition("-")[2][: -len("0000.log")]
        with suppress(OSError):
            is_surplus = kept[project] >= LOGS_KEPT or kept.total() >= LOGS_KEPT_IN_ALL
            if is_surplus or os.path.getmtime(state_path("logs", name)) < oldest:
                _remove(name)
            else:
                kept[project] += 1
