"""`clawd rematch` and `clawd last TEST` on the real pytest, unittest, jest and vitest."""

import json
import shlex
import sys

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.plugins import installed
from tests.support.programs import need

AWKWARD = ["two words", "a[0] (b)", 'it\'s "so"', "^a.*+$ | {1}?", "-x", "a - b", "x › y > z", "$(true) `true` \\d"]
INNOCENT = ["two words more", "a0 b", "x", "more two words"]

PYTEST = f"""
import os, pytest

@pytest.mark.parametrize("title", {AWKWARD + INNOCENT!r})
def test_it(title):
    print(title, file=open(os.environ["RAN"], "a"))
    assert title in {INNOCENT!r} or os.path.exists(os.environ["FIXED"]), "broken: " + title
"""
UNITTEST = """
import os, unittest

class Cart(unittest.TestCase):
    def setUp(self):
        with open(os.environ["RAN"], "a") as ran:
            print(self._testMethodName, file=ran)

    def test_tax(self):
        "Has a docstring."
        self.assertTrue(os.path.exists(os.environ["FIXED"]), "broken: tax")

    def test_tax_free(self):
        pass

    def test_sum(self):
        with self.subTest("[a b]", n=1):
            self.assertTrue(os.path.exists(os.environ["FIXED"]), "broken: sum")
"""
JAVASCRIPT = f"""
const fs = require("fs");
describe("-cart (1)", () => {{
  for (const title of {json.dumps(AWKWARD + INNOCENT)}) test(title, () => {{
    fs.appendFileSync(process.env.RAN, title + "\\n");
    if (!{json.dumps(INNOCENT)}.includes(title) && !fs.existsSync(process.env.FIXED)) throw Error("broken: " + title);
  }});
}});
"""


@pytest.fixture
def fight(clawd, project, suite):
    """Fails a command, fixes the tests and reruns them from another folder; returns those that ran."""
    (project / "sub").mkdir()

    def run(command, folder, shown):
        assert clawd("run", "--", *command, cwd=project / folder).returncode == 1
        report = clawd("last", shown[0])
        assert shown[1] in report.stdout, report
        assert "broken: a[0]" not in report.stdout
        suite.mend()
        rerun = clawd("rematch", cwd=project / ("sub" if folder == "." else "."))
        assert rerun.returncode == 0, rerun
        assert "run the whole suite" in rerun.stderr
        return suite.ran()

    return run


@pytest.mark.parametrize("folder", [".", "sub"])
def test_pytest(fight, project, folder):
    (project / "pytest.ini").write_text("[pytest]\naddopts = -q")
    (project / "sub/test_cart.py").write_text(PYTEST)
    assert fight([need("pytest")], folder, ("two words", "broken: two words")) == sorted(AWKWARD)


@pytest.mark.parametrize(("folder", "arguments"), [(".", ["discover", "-s", "sub"]), ("sub", [])])
def test_unittest(fight, project, folder, arguments):
    (project / "sub/test_cart.py").write_text(UNITTEST)
    command = [sys.executable, "-m", "unittest", *arguments]
    assert fight(command, folder, ("test_sum", "broken: sum")) == ["test_sum", "test_tax"]


@pytest.mark.parametrize("script", ["jest", "vitest --globals"])
@pytest.mark.parametrize(("through_npm", "folder"), [(False, "."), (False, "sub"), (True, "sub")])
def test_javascript(fight, project, script, through_npm, folder):
    program, *options = script.split()
    (project / "package.json").write_text(json.dumps({"scripts": {"test": script}}))
    (project / "sub/-my cart.test.js").write_text(JAVASCRIPT)
    (project / "sub/other.test.js").write_text(JAVASCRIPT.replace("if (!", "if (false && !"))
    direct = [need(program), *options]
    command = [need("npm"), "test"] if through_npm else direct
    assert fight(command, folder, ("two words", "broken: two words")) == sorted(AWKWARD)


NAMES = {
    "PYTEST": Failure("t.py::test_a[1] #2", "t.py"),
    "JEST": Failure("a.js › a", "a.js"),
    "VITEST": Failure("a.js > a [web]", "a.js", unit="a.js [web]"),
    "NOSE2": Failure("t.Cart.test_a (n=1)"),
    "DJANGO": Failure("t.Cart.setUpClass"),
}
PICKS = {
    "{pytest}": "--verbosity=1 't.py::test_a[1]'",
    "{jest}": r"--verbose --watchAll=false --coverage=false '--testNamePattern=^\s*(?:a)(?:\s*$|\n\s*\n)' '[/ ]a\.js$'",
    "{vitest}": r"--reporter=verbose '--testNamePattern=^\s*(?:a)(?:\s*$|\n\s*\n)' a.js",
}


@pytest.mark.parametrize(
    ("boss", "line", "rerun"),
    [
        ("PYTEST", "uv run pytest -xs -k a -m slow tests --cov", "uv run pytest -s --cov -m slow {pytest}"),
        ("PYTEST", "tox -e py311 -- tests -s", "tox -e py311 -- -s {pytest}"),
        ("PYTEST", "nox -s tests", "nox -s tests -- {pytest}"),
        ("PYTEST", "hatch test -py 3.12 tests", "hatch test -py 3.12 {pytest}"),
        ("PYTEST", "tox", None),
        ("PYTEST", "make test", None),
        ("NOSE2", "nose2 -F -s src t", "nose2 t.Cart.test_a -s src -v"),
        ("DJANGO", "./manage.py test shop -k b", "./manage.py test shop --verbosity=2 -k '*t.Cart.*'"),
        ("JEST", "npx jest -t b --bail -c j.js src", "npx jest -c j.js --reporters=default {jest}"),
        ("JEST", "react-scripts test", "react-scripts test --reporters=default {jest}"),
        ("JEST", "npm run test:unit -- -i src", "npm run test:unit -- -i {jest}"),
        ("JEST", "yarn test src", "yarn test {jest}"),
        ("JEST", "bun run test src", "bun run test {jest}"),
        ("PYTEST", "tox -- -s", "tox -- -s {pytest}"),
        ("JEST", "npm test --workspaces", None),
        ("JEST", "turbo test", None),
        ("VITEST", "npx vitest watch --project web", "npx vitest run --project web {vitest}"),
        ("VITEST", "pnpm test", "pnpm test --run {vitest}"),
        ("VITEST", "pnpm -r test", None),
    ],
)
def test_launchers_and_options_stay(boss, line, rerun):
    for mark, words in PICKS.items():
        rerun = rerun and rerun.replace(mark, words)
    assert installed().rematch(boss, detect_line(line)[0], [NAMES[boss]]) == (rerun and [shlex.split(rerun)])
