"""Telling fixed tests from rewritten ones, in a process that has loaded what a run has by then."""

from collections.abc import Iterator

from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe, Sample, bare_python

_LOADED = "import clawd_wrap.cli, clawd_wrap.ledger.recording\n"
_COMPARE = """
import sys
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.testcode.verdicts import judge
from clawd_wrap.testcode.versions import Change

class Version(dict):
    entries = dict.keys
    def read(self, paths):
        return {path: self[path].encode() for path in paths}

def version(rate, due):
    test = "def test_{0}():\\n    price = {0} * 100\\n    assert tax(price) == {1}\\n    assert tax(0) == 0\\n"
    tests = "from shop import tax\\n" + "".join(test.format(n, due + n % 2 * rate) for n in range(10))
    return Version({"shop.py": f"def tax(n):\\n    return n // {rate}\\n", **dict.fromkeys(files, tests)})

files = [f"tests/test_{n}.py" for n in range(int(sys.argv[1]))]
failures = [Failure(f"{file}::test_{n}", file) for file in files for n in range(10)]
verdicts = judge(Change(version(10, 20), version(5, 20), ["shop.py", *files]), failures, Outcome("PYTEST"))
assert [verdict.state for verdict in verdicts.values()] == ["fixed", "rewritten"] * 5 * len(files)
"""


def figures(site: Site) -> Iterator[Figure]:
    loaded = Probe((site.python, "-c", _LOADED))
    ten, thousand = (Probe((site.python, "-c", _LOADED + _COMPARE, files)) for files in ("1", "100"))
    yield Figure("comparing ten tests that turned", (ten, loaded, bare_python(site)), _added, "B", 3)
    yield Figure("comparing 1,000 in 100 files", (thousand, loaded), lambda run, base: run.wall - base.wall, "s", 2)


def _added(compared: Sample, loaded: Sample, bare: Sample) -> float:
    return (compared.wall - loaded.wall) / bare.wall
