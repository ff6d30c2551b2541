"""The time and disk space that snapshots add to `clawd run`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.homes import RED_RUN
from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe, Sample, bare_python, sample
from benchmarks.repositories import repository

_EDITS = 100
_NEW_HOME = 'export CLAWD_HOME="$(mktemp -d "$HOME/clawd.XXXXXX")"'


def figures(site: Site) -> Iterator[Figure]:
    (site.folder / "bin" / "timed").mkdir()
    runner = str(site.folder / "bin" / "timed" / "pytest")
    site.add_program("timed/pytest", f"sleep \"$SUITE_SECONDS\"\nprintf %s '{RED_RUN}'\nexit 1")
    tiny, medium, large = (repository(site, files) for files in (1, 2000, 50_000))
    python = bare_python(site)

    def run(tree: Path, seconds: float, before: str = ":", *, wrapped: bool = True, every: int = 1) -> Probe:
        command = (site.clawd, "run", "--", runner) if wrapped else (runner,)
        argv = ("sh", "-c", f'cd "$0"; {before}; exec "$@"', str(tree), *command)
        return Probe(argv, status=1, every=every, environment=(("SUITE_SECONDS", str(seconds)),))

    usual = (run(medium, 0.3), run(medium, 0.3, wrapped=False), python)
    yield Figure("added to a 0.3 s command, 2,000 files", usual, _difference_in_b, "B", 3)

    sample(site, run(large, 15))  # long enough to fill the index
    warm = (run(large, 1), run(tiny, 1), python)
    yield Figure("50,000 files against one, 1 s command, warm index", warm, _difference_in_b, "B", 0.5)

    first = (run(large, 0.3, _NEW_HOME, every=5), run(tiny, 0.3, _NEW_HOME, every=5))
    yield Figure("50,000 files against one, first snapshot", first, lambda big, small: big.wall - small.wall, "s", 0.25)

    grown = _growth(site, run(medium, 0.1, "echo 'pass' >> package7/module700.py"))
    yield Figure(f"added by {_EDITS} runs with an edit between each", (), lambda: grown / 1e6, "MB", 5)


def _difference_in_b(one: Sample, other: Sample, bare: Sample) -> float:
    return (one.wall - other.wall) / bare.wall


def _growth(site: Site, edit_and_run: Probe) -> int:
    home = site.folder / "clawd-edits"
    probe = edit_and_run._replace(environment=(*edit_and_run.environment, ("CLAWD_HOME", str(home))))
    for _ in range(_EDITS):
        sample(site, probe)
    used = sum(path.lstat().st_blocks * 512 for path in (home / "snapshots").rglob("*"))
    return used or sys.exit("clawd run took no snapshot")
