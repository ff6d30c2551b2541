from clawd_wrap.testing import read
from tests.support.reruns import outcome_of, report_of


def test_a_build_and_a_file_give_the_same_names():
    assert set(outcome_of("zig/test-file-failures").failing) < set(outcome_of("zig/build-test-failures").failing)


def test_a_failure_is_placed_in_the_test_and_not_in_the_library():
    failure = outcome_of("zig/test-file-failures").failures[0]
    assert (failure.file.rpartition("/")[2], failure.line) == ("root.zig", 5)


def test_an_older_build_blames_its_last_test_for_a_red_binary():
    output = """error: 'a.test.bad' failed: expected 1, found 2
error: while executing test 'a.test.good', the following test command failed:
Build Summary: 1/3 steps succeeded; 1 failed; 1/2 tests passed; 1 failed
"""
    outcome = read(output, "zig build test", 1)
    assert (outcome.failing, outcome.passed, outcome.complete) == (["a.test.bad"], 1, True)


def test_report():
    report = report_of("zig/build-test-panic", "indexes")
    assert "out of range" in report
    assert "rotates" not in report


def test_a_panic_names_its_test_and_ends_the_run():
    output = "1/3 a.test.adds...OK\n2/3 a.test.boom...thread 7 panic: x\n/a.zig:2:15: 0x10 in test.boom (test)\n"
    outcome = read(output, "zig test a.zig", 1)
    assert (outcome.failing, outcome.complete, outcome.failures[0].cause.message) == (
        ["a.test.boom"],
        False,
        "panic: x",
    )
