"""What the filters of JavaScript's runners pick, and the commands that rerun their failures."""

import shlex

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.plugins import installed

TAX = {
    "JEST": Failure("web src/cart.test.js › cart › tax (net)", "src/cart.test.js", unit="web src/cart.test.js"),
    "VITEST": Failure("src/cart.test.js > cart > tax (net) [web]", "src/cart.test.js", unit="src/cart.test.js [web]"),
    "MOCHA": Failure("cart tax (net)", "test/cart.js"),
    "JASMINE": Failure("cart tax (net)", "spec/cart.js"),
    "NODE": Failure("cart > tax (net)", "test/cart.js"),
    "AVA": Failure("tax (net)", "test/cart.js"),
    "BUN": Failure("src/cart.test.js > cart > tax (net)", "src/cart.test.js"),
    "DENO": Failure("cart_test.ts > tax (net) ... rounds", "cart_test.ts"),
    "PLAYWRIGHT": Failure("e2e/a.spec.ts › cart › tax (net) [web]", "e2e/a.spec.ts", unit="e2e/a.spec.ts [web]"),
    "CYPRESS": Failure("cart.cy.js › cart tax (net)"),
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
        ("JEST", "npm test -- --run-in-band --max-workers 2 -t tax", True),
        ("JEST", "yarn workspace web test", None),
        ("MOCHA", "mocha -g '/CART tax/i' test", True),
        ("MOCHA", "mocha -f '(net)' --invert", False),
        ("MOCHA", "mocha test/other.js", False),
        ("MOCHA", "MOCHA_OPTIONS='-g total' mocha", False),
        ("JASMINE", "jasmine --filter='^cart tax'", True),
        ("JASMINE", "npm test -- --filter=total", False),
        ("NODE", "node --test --test-name-pattern=total --test-name-pattern=tax", True),
        ("NODE", "node --test --test-name-pattern=cart", None),
        ("NODE", "node --test --test-name-pattern=total", False),
        ("AVA", "ava -m 'TAX*'", True),
        ("AVA", "ava -m tax", False),
        ("AVA", "ava -m '!total'", None),
        ("BUN", "bun test cart -t 'cart tax'", True),
        ("BUN", "bun test slug", False),
        ("DENO", "deno test --filter '(net)'", True),
        ("DENO", "deno test --filter /rounds/", False),
        ("PLAYWRIGHT", "playwright test a.spec -g 'cart TAX' --project web", True),
        ("PLAYWRIGHT", "playwright test --grep-invert tax", False),
        ("PLAYWRIGHT", "playwright test e2e/a.spec.ts:3", None),
        ("PLAYWRIGHT", "playwright test --last-failed", True),
        ("CYPRESS", "cypress run --spec e2e/slug.cy.js,e2e/cart.cy.js", True),
        ("CYPRESS", "cypress run --spec e2e/slug.cy.js", False),
        ("CYPRESS", "cypress run --spec 'e2e/*.js'", None),
    ],
)
def test_what_a_filter_picks(boss, line, answer):
    assert picked(boss, line, TAX[boss]) is answer


@pytest.mark.parametrize(
    ("boss", "line"),
    [
        *(("JEST", "jest"), ("JEST", "npm test"), ("VITEST", "vitest run"), ("VITEST", "yarn test")),
        *(("MOCHA", "mocha test"), ("MOCHA", "npm test"), ("JASMINE", "jasmine"), ("NODE", "node --test")),
        *(("BUN", "bun test"), ("DENO", "deno test"), ("DENO", "deno task test"), ("PLAYWRIGHT", "playwright test")),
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


@pytest.mark.parametrize(
    ("line", "failure", "command"),
    [
        ("mocha test -b -g x", Failure('db "before all" hook for "one"'), "mocha test '--grep=^db '"),
        ("mocha test -g x", Failure(""), "mocha test"),
        ("ava test -m x", Failure("!odd #2"), "ava test '--match=*odd'"),
        ("bun test", Failure("a.test.js > db > (unnamed)", "a.test.js"), "bun test ./a.test.js"),
        ("deno test -A src -- x", Failure("../a_test.ts"), "deno test -A ../a_test.ts -- x"),
        ("cypress run -b edge", TAX["CYPRESS"], "cypress run -b edge '--spec=**/cart.cy.js'"),
    ],
)
def test_what_no_exact_name_picks_is_widened(line, failure, command):
    [invocation] = detect_line(line)
    assert installed().rematch(invocation.boss, invocation, [failure]) == [shlex.split(command)]


def test_a_subtest_needs_its_parent_picked():
    subtest = TAX["NODE"]._replace(unit="cart")
    [command] = installed().rematch("NODE", detect_line("node --test")[0], [subtest])
    assert picked("NODE", shlex.join(command), subtest) is True
    assert picked("NODE", "node --test --test-name-pattern=tax", subtest) is None


@pytest.mark.parametrize(("line", "answer"), [("nx test web", None), ("turbo test -- -t tax", True)])
def test_a_member_s_name_is_no_path(line, answer):
    assert picked("JEST", line, Failure("web: a.test.js › tax", "a.test.js")) is answer
