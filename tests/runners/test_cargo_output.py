import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import outcome_of, report_of, rerun
from tests.support.selections import picked


def test_names_hold_their_binary():
    outcome = read(captured("cargo-test-no-fail-fast"), "cargo test --no-fail-fast", 101)
    assert [failure[:4] for failure in outcome.failures] == [
        ("a", "src/lib.rs", 5, "--lib"),
        ("test/it::a", "tests/it.rs", 1, "--test it"),
        ("src/lib.rs - f", "src/lib.rs", 1, "--doc"),
    ]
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
    first, second = (read(recorded(f"cargo/{case}")).failures for case in (usual, quiet))
    assert [(*one[:4], *one.cause[:2]) for one in first] == [(*one[:4], *one.cause[:2]) for one in second]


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


def red(report):
    return f"running 1 test\n{report}\nfailures:\n    a\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n"


@pytest.mark.parametrize(
    ("report", "message", "frames"),
    [
        ("thread 'a' (7) panicked at src/lib.rs:4:1:\nzero price\nFAILED", "zero price", [("src/lib.rs", 4)]),
        ("---- a stdout ----\nthread 'a' panicked at 'no, no', src/lib.rs:4:1", "no, no", [("src/lib.rs", 4)]),
        (
            "---- a stdout ----\nthread 'a' panicked at 'differ\n  left: `1`,\n right: `2`', src/lib.rs:4:1",
            "differ left: `1`, right: `2`",
            [("src/lib.rs", 4)],
        ),
        (
            "---- a stdout ----\nthread 'a' panicked at net/src/lib.rs:4:1:\nno\nstack backtrace:\n"
            "   1: x\n      at /rustc/1/panicking.rs:8:1\n"
            "   2: y\n      at ./src/lib.rs:4:1\n   3: a\n      at ./src/a.rs:9:1",
            "no",
            [("net/src/lib.rs", 4), ("net/src/a.rs", 9)],
        ),
        ('---- a stdout ----\nprinted\nError: "bad"', 'Error: "bad"', []),
    ],
    ids=["uncaptured", "old", "old, several lines", "backtrace", "returned"],
)
def test_causes(report, message, frames):
    assert read(red(report), "cargo test", 101).failures[0].cause[:2] == (message, tuple(frames))


def test_a_long_report_keeps_both_ends():
    noise = "noise\n" * 5000
    (failure,) = read(
        red(f"---- a stdout ----\n{noise}thread 'a' panicked at a.rs:1:1:\nno"), "cargo test", 101
    ).failures
    assert (failure.cause.message, failure.cause.report.count("[...]")) == ("no", 1)


def test_a_stack_overflow_names_its_test():
    outcome = read(
        "running 2 tests\n\nthread 'deep' has overflowed its stack\nfatal runtime error\n", "cargo test", 101
    )
    assert (outcome.failing, outcome.complete) == (["deep"], False)


def test_a_compile_error_keeps_every_test_from_running():
    outcome = outcome_of("cargo/compile-error")
    assert [(one.name, *one.cause[:2]) for one in outcome.unloaded] == [
        ("", "error[E0425]: cannot find value `totl` in this scope", (("src/lib.rs", 2),))
    ]
    assert outcome.unreached == ("",)


def test_an_integration_test_that_does_not_compile_is_rerun_whole():
    output = 'tests/it.rs:1:9: error[E0425]: no `rund`\nerror: could not compile `shop` (test "it") due to 1 error\n'
    (unloaded,) = read(output, "cargo test --message-format short", 101).unloaded
    assert unloaded.name == "tests/it.rs"
    assert rerun("cargo test adds", unloaded) == ["cargo test --test it --"]


ADDS = Failure("net::test/it::cart::adds", unit="-p net --test it")
DOC = Failure("src/lib.rs - tax", unit="--doc")


@pytest.mark.parametrize(
    ("options", "failure", "answer"),
    [
        ("adds", ADDS, True),
        ("net", ADDS, False),
        ("-- pays cart", ADDS, True),
        ("adds -- --exact", ADDS, False),
        ("-p net --test it -- --exact cart::adds", ADDS, True),
        ("-- --skip cart", ADDS, False),
        ("-p web", ADDS, False),
        ("--workspace --exclude net", ADDS, False),
        ("--lib adds", ADDS, False),
        ("--tests", ADDS, True),
        ("--test 'i*'", ADDS, True),
        ("-- --ignored", ADDS, None),
        ("$NAME", ADDS, None),
        ("-p net", Failure("adds", unit="--lib"), None),
        ("--doc -- tax", DOC, True),
        ("tax", DOC, None),
        ("--lib", DOC, False),
    ],
)
def test_what_a_filter_picks(options, failure, answer):
    assert picked(f"cargo test {options}", failure) is answer
