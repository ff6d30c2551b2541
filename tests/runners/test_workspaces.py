"""npm, pnpm, Yarn, Bun, Nx and Turborepo as launchers."""

import pytest

from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import report_of

BANNER = b"\n> root@1.0.0 test\n> the-script\n\n"


@pytest.mark.parametrize("command", ["npm test", "pnpm test", "yarn test", "make test", ""])
@pytest.mark.parametrize("case", ["npm/workspaces-mixed", "nx/stream", "nx/github", "turbo/github-cached"])
def test_members_name_their_tests_whatever_starts_the_launcher(case, command):
    data = BANNER + recorded(case)
    outcome = read(data, command, 1)
    names = ["@shop/api: cart applies a discount", "@shop/api: cart tax uses the rate", "web: slug joins words"]
    assert sorted(outcome.failing) == names
    assert read(data.splitlines(True), command, 1) == outcome


def test_a_single_package_leaves_names_alone_unless_it_was_picked():
    assert read(recorded("npm/mocha-pty"), "npm test", 2).failing[0] == "date handles leap years"
    assert read(recorded("npm/mocha-pty"), "npm test -w date", 2).failing[0] == "mocha-date: date handles leap years"


def test_yarn_stops_at_the_first_red_workspace():
    assert not read(recorded("yarn/workspaces-red"), "yarn workspaces run test", 1).complete


@pytest.mark.parametrize(("command", "prefix"), [("bun run --filter '*' test", "{} test: "), ("yarn test", "[{}]: ")])
def test_prefixed_members_are_summed(command, prefix):
    lines = f"Process started\n{recorded('mocha/dot').decode()}".splitlines(True)
    outcome = read("".join(prefix.format(member) + line for line in lines for member in ("api", "web")), command, 1)
    assert (outcome.failed, outcome.failing[-1]) == (4, "web: date crosses midnight")


@pytest.mark.parametrize("command", ["npm test", "pnpm test", "yarn test", "bun run test"])
def test_a_placeholder_script_is_no_win(command):
    assert read(BANNER + b"No tests yet\n", command, 0).verdict == "empty"


@pytest.mark.parametrize("case", ["npm/workspaces-mixed", "pnpm/no-bail-mixed", "nx/stream", "turbo/github-cached"])
def test_a_member_s_failure_has_its_report(case):
    report = report_of(case, "slug joins words")
    assert ("\n     Error: a b\n" in report, "16 is not 19" in report) == (True, False)
