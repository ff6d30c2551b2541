"""How often `clawd blame` runs a test to find one commit among 64."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.installation import Site
from benchmarks.measure import Figure

_COMMITS = 64
_GUILTY = (1, 23, 64)
_TEST = """\
import os, unittest
import shop

class Shop(unittest.TestCase):
    def test_tax(self):
        with open(os.environ["RUNS"], "a") as runs:
            runs.write(".")
        self.assertEqual(shop.TAX, 20)
"""


def figures(site: Site) -> Iterator[Figure]:
    most = max(_runs_to_find(site, guilty) for guilty in _GUILTY)
    yield Figure(f"blame over {_COMMITS} commits", (), lambda: most, "runs", 9)


def _runs_to_find(site: Site, guilty: int) -> int:
    tree, runs = site.folder / f"blame-{guilty}", site.folder / f"blame-{guilty}.runs"
    environment = site.environment | {"RUNS": str(runs)}
    tests = (site.clawd, "run", "--", os.path.realpath(site.python), "-B", "-m", "unittest")

    def run(*argv: str) -> str:
        return subprocess.run(argv, cwd=tree, env=environment, capture_output=True, text=True).stdout

    def commit(number: int) -> str:
        (tree / "shop.py").write_text(f"TAX = {10 if number >= guilty else 20}\n")
        (tree / "version.py").write_text(f"NUMBER = {number}\n")
        run("git", "add", ".")
        run("git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "commit", "-m", "Work")
        return run("git", "rev-parse", "HEAD").strip()

    tree.mkdir()
    (tree / "test_shop.py").write_text(_TEST)
    run("git", "init")
    commit(0)
    run(*tests)
    commits = {number: commit(number) for number in range(1, _COMMITS + 1)}
    run(*tests)
    runs.unlink()
    if json.loads(run(site.clawd, "blame", "test_tax", "--json"))["commit"] != commits[guilty]:
        sys.exit("clawd blame did not find the commit")
    return runs.stat().st_size
