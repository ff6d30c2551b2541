"""Floods of output from `make test`, which could be any runner's, so that every reader is listening."""

import itertools
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe
from benchmarks.peers import under_script

MB = 1_000_000
LINE = "tests/test_cart.py::test_total[{:07}] \x1b[32mPASSED\x1b[0m\x1b[32m                        [ 50%]\x1b[0m\n"
_PRINTED_PER_TEST = 3


def figures(site: Site) -> Iterator[Figure]:
    _write_flood(site.project / "flood", 40 * MB)
    long_line = 'head -c "$ONE_LINE" /dev/zero | tr "\\0" x'
    site.add_program("make", f'if [ "$ONE_LINE" ]; then {long_line}; else echo "$HEADER"; cat flood; fi')
    wrapped = (site.clawd, "run", "--", "make", "test")
    if script := under_script("make test"):
        probes = Probe(wrapped, terminal=True), Probe(script, terminal=True)
        yield Figure("40 MB through a pty", probes, lambda ours, peer: ours.wall / peer.wall, "x script", 1.3)
        session = (("HEADER", "=== test session starts ==="),)
        probes = probes[0]._replace(environment=session), probes[1]._replace(environment=session)
        yield Figure("  the same, read as pytest's", probes, lambda ours, peer: ours.wall / peer.wall, "x script", 1.3)
    yield Figure("40 MB through a pipe", (Probe(wrapped, every=5),), lambda ours: ours.wall, "s")
    one_line = Probe(wrapped, every=100, environment=(("ONE_LINE", str(400 * MB)),))
    yield Figure("largest process, 400 MB line", (one_line,), lambda ours: ours.peak / MB, "MB", 64)


def _write_flood(path: Path, size: int) -> None:
    """`pytest -v` lines, and between them the standard library's source as if the tests had printed it."""
    source, results = itertools.cycle(_source_lines()), map(LINE.format, itertools.count())
    with open(path, "wb") as flood:
        while flood.tell() < size:
            flood.writelines([next(results).encode(), *itertools.islice(source, _PRINTED_PER_TEST)])


def _source_lines() -> Iterator[bytes]:
    for module in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        yield from module.read_bytes().splitlines(keepends=True)
