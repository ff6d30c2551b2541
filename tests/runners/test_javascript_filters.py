"""What the filters of JavaScript's runners pick, and the commands that rerun their failures."""

import shlex

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.plugins import installed

TAX = {
    "JEST": Failure("web src/cart.test.js › cart › tax (net)", "src/cart.test.js", unit="web src/cart.test.js"),
    "VITEST": Failure("src/cart.test.js > cart > tax (net) [web]", "src/cart.test.js", unit="src/cart.test.js [web]"),
}


def picked(boss, line, failure, folder="."):
    [invocation] = detect_line(line)
    paths = tuple(path for path in invocation.selection.paths if path != ".")
    return installed().selected(boss, invocation.selection._replace(paths=paths), folder, [failure]).get(failure.name)


@pytest.mark.parametrize(
    ("boss", "line", "answer"),
    [
        ("JEST", "jest -t 'CART tax'", True),
        ("JEST", "jest --test-name-pattern '^tax'", False),
        ("JEST", "jest -t '(a+)+$'", None),
        ("JEST", "jest cart.test -t tax", True),
        ("JEST", "jest src/other.test.js Cart", True),
        ("JEST", "jest src/other.test.js -t tax", False),
        ("JEST", "jest --test-path-ignore-patterns cart", False),
        ("JEST", "jest --selectProjects api web", True),
        ("JEST", "jest --ignore-projects web", False),
        ("JEST", "jest --only-failures", True),
        ("JEST", "jest --only-changed", None),
        ("JEST", "jest --shard=1/2", None),
        ("JEST", "jest --findRelatedTests src/cart.js", None),
        ("JEST", "npm test -- --runInBand -t tax src/cart", True),
        ("JEST", "yarn test -t total", False),
        ("JEST", "npm test -w web -- -t tax", None),
        ("VITEST", "vitest run -t 'cart tax'", True),
        ("VITEST", "vitest run -t TAX", False),
        ("VITEST", "vitest run CART other.test.js", True),
        ("VITEST", "vitest run lib/", False),
        ("VITEST", "vitest run src/cart.test.js:12", None),
        ("VITEST", "vitest run --project 'w*'", True),
        ("VITEST", "vitest run --project api", False),
        ("VITEST", "vitest related src/cart.js", None),
        ("VITEST", "pnpm test --test-name-pattern tax", True),
    ],
)
def test_what_a_filter_picks(boss, line, answer):
    assert picked(boss, line, TAX[boss]) is answer


@pytest.mark.parametrize(
    ("boss", "line"),
    [
        *(("JEST", "jest"), ("JEST", "npm test"), ("VITEST", "vitest run"), ("VITEST", "yarn test")),
    ],
)
def test_a_rematch_picks_its_tests_however_many_and_no_other(boss, line):
    tax = TAX[boss]
    odd = [tax._replace(name=tax.name.replace("(net)", f"a|b\\n[{number}]")) for number in range(300)]
    [command] = installed().rematch(boss, detect_line(line)[0], odd)
    assert [picked(boss, shlex.join(command), one) for one in (odd[0], odd[-1], tax)] == [True, True, False]


@pytest.mark.parametrize(("boss", "line"), [("JEST", "jest"), ("VITEST", "vitest run")])
def test_a_file_that_did_not_load_is_rerun_whole(boss, line):
    broken, inside = Failure("b.test.js"), TAX[boss]._replace(name="other", file="b.test.js")
    named, whole = map(shlex.join, installed().rematch(boss, detect_line(line)[0], [broken, TAX[boss]]))
    assert [picked(boss, named, TAX[boss]), picked(boss, named, inside)] == [True, False]
    assert [picked(boss, whole, TAX[boss]), picked(boss, whole, inside)] == [False, True]
