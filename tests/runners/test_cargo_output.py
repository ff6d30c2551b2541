import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import report_of


def test_names_hold_their_binary():
    outcome = read(captured("cargo-test-no-fail-fast"), "cargo test --no-fail-fast", 101)
    assert outcome.failures == (
        Failure("a", "src/lib.rs", 5, "--lib"),
        Failure("test/it::a", "tests/it.rs", 1, "--test it"),
        Failure("src/lib.rs - f", "src/lib.rs", 1, "--doc"),
    )
    assert (outcome.passed_names, outcome.skipped_names) == ({"b", "c"}, {"d"})
    assert outcome.complete


def test_a_stop_at_the_first_red_binary_finishes_only_that_one():
    outcome = read(recorded("cargo/stops-at-first-binary"))
    assert (outcome.complete, outcome.finished_units) == (False, {"--lib"})


@pytest.mark.parametrize(
    ("options", "hint", "complete"),
    [
        ("--lib", "--lib", True),
        ("--test lib", "--test lib", True),
        ("-p ledger --lib", "-p ledger --lib", True),
        ("--lib", "-p ledger --lib", False),
        ("--lib", "", False),
        ("--lib --no-fail-fast", "", True),
        ("--lib --test it", "--lib", False),
        ("--lib --bins", "--lib", False),
        ("--test 'l*'", "--test lib", False),
        ("-p ledger -p net --lib", "-p ledger --lib", False),
        ("--workspace --lib", "-p ledger --lib", False),
        ("", "", False),
    ],
)
def test_a_red_run_of_the_only_target_is_complete(options, hint, complete):
    said = f"error: test failed, to rerun pass `{hint}`" if hint else ""
    output = "running 1 test\ntest a ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n"
    assert read(f"{output}{said}\n", f"cargo test {options}", 101).complete == complete


def test_the_order_between_stdout_and_stderr_does_not_matter():
    lines = captured("cargo-test-no-fail-fast").splitlines(True)
    cargo_last = sorted(lines, key=lambda line: line.lstrip().startswith((b"Running", b"Doc-tests", b"error:")))
    assert read(cargo_last, "cargo test --no-fail-fast", 101) == read(lines, "cargo test --no-fail-fast", 101)


@pytest.mark.parametrize(
    ("usual", "quiet"), [("no-fail-fast-pty", "quiet"), ("workspace-same-names", "workspace-same-names-quiet")]
)
def test_quiet_output_gives_the_same_failures(usual, quiet):
    assert read(recorded(f"cargo/{usual}")).failures == read(recorded(f"cargo/{quiet}")).failures


def test_a_workspaces_tests_are_named_after_their_package():
    outcome = read(recorded("cargo/workspace-same-names"))
    assert {"core_x::test/it::it_works", "net::test/it::it_works", "net::bin/net::cli"} < set(outcome.failing)
    assert {"core_x::tests::fine", "net::test/it::good"} < outcome.passed_names


def test_the_root_package_has_one_name_even_if_cargo_spells_it_out():
    plain = recorded("cargo/stops-at-first-binary")
    assert read(plain.replace(b"`--lib`", b"`-p ledger --lib`")).failures == read(plain).failures


def test_the_report_is_that_of_the_tests_own_binary():
    report = report_of("cargo/workspace-same-names", "net::test/it::it_works")
    assert "net/tests/it.rs" in report
    assert "core-x" not in report
    assert "net/src/lib.rs:3" in report_of("cargo/workspace-same-names", "net/src/lib.rs - f")


def test_a_binary_that_aborts_is_no_pass():
    assert read(recorded("cargo/pass-pty") + b"running 2 tests\ntest a ... ok\n").verdict == "crashed"
