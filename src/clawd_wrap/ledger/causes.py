"""Makes the causes of a run's failures fit to keep: masked, placed in the project's own files, and without reports."""

import functools
import os
from collections import defaultdict

from clawd_wrap.ledger.places import Place
from clawd_wrap.ledger.run import Run
from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.store.masking import masked_lines
from clawd_wrap.worktree.contents import list_files

_FRAMES_KEPT = 3


def with_lasting_causes(run: Run, place: Place) -> Outcome:
    """A frame's file is from the suite's root. If none is the project's, they stay as they were printed."""
    outcome, files = run.outcome, _OwnFiles(place, run.snapshot)
    messages = list({each.cause.message for each in (*outcome.failures, *outcome.unloaded) if each.cause})
    if not messages:
        return outcome
    masked = dict(zip(messages, masked_lines(messages), strict=True))

    def lasting(failure: Failure) -> Failure:
        if (cause := failure.cause) is None:
            return failure
        own = [Frame(file, frame.line) for frame in cause.frames if (file := files.find(frame.file, failure.unit))]
        return failure._replace(cause=Cause(masked[cause.message], tuple(own or cause.frames)[:_FRAMES_KEPT]))

    return outcome._replace(
        failures=tuple(map(lasting, outcome.failures)), unloaded=tuple(map(lasting, outcome.unloaded))
    )


class _OwnFiles:
    def __init__(self, place: Place, snapshot: str | None) -> None:
        self._place, self._snapshot = place, snapshot
        self.find = functools.cache(self._find)

    def _find(self, printed: str, unit: str | None) -> str | None:
        place, file = self._place, printed.removeprefix("file://").replace("\\", "/").replace("\0", "")
        for folder in (place.folder, place.root, place.project):
            path = os.path.normpath(os.path.join(folder, file))
            if os.path.isfile(path):
                inside = [each for each in (path, os.path.realpath(path)) if each.startswith(f"{place.project}/")]
                return os.path.relpath(inside[0], place.root) if inside else None
        found = self._by_end(file, unit or "")
        return found and os.path.relpath(os.path.join(place.project, found), place.root)

    def _by_end(self, file: str, unit: str) -> str | None:
        """A runner may print only the end of a path, or a path in a container."""
        namesakes = self._by_name.get(os.path.basename(file), ())
        found = [path for path in namesakes if f"/{path}".endswith(f"/{file}")]
        found = found or sorted((path for path in namesakes if file.endswith(f"/{path}")), key=len)[-1:]
        if len(found) > 1:
            found = sorted((path for path in found if unit.endswith(f"/{os.path.dirname(path)}")), key=len)[-1:]
        return found[0] if found else None

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in (self._snapshot and list_files(self._place.location, self._snapshot)) or ():
            paths[os.path.basename(path)].append(path)
        return paths
