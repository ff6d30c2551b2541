import json

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.recordings import captured, recorded
from tests.support.reruns import report_in, report_of, rerun


@pytest.mark.parametrize("name", ["go-test", "go-test-v", "go-test-json"])
def test_every_format_gives_the_same_failures_and_a_panic_leaves_its_package_unfinished(name, project):
    (project / "go.mod").write_text("module ex.com/m\n")
    outcome = read(captured(name), "go test ./...", 1)
    assert [failure[:4] for failure in outcome.failures] == [
        ("ex.com/m/a.TestA/x_y", "a/a_test.go", 3, "ex.com/m/a"),
        ("ex.com/m/b.TestP", "b/b_test.go", 3, "ex.com/m/b"),
    ]
    assert outcome.failures[0].cause[:2] == ("no", (("a/a_test.go", 3),))
    assert outcome.failures[1].cause.message.startswith("panic: ")
    assert [frame.file.rpartition("/")[2] for frame in outcome.failures[1].cause.frames] == ["b_test.go"]
    assert (outcome.complete, outcome.finished_units) == (False, {"ex.com/m/a", "ex.com/m/c"})


@pytest.mark.parametrize("name", ["go-test-v", "go-test-json"])
def test_passed_and_skipped_tests_are_named(name):
    outcome = read(captured(name))
    assert outcome.passed_names == {"ex.com/m/a.TestA/ok", "ex.com/m/c.TestOk"}
    assert (outcome.passed, outcome.skipped, outcome.skipped_names) == (2, 1, {"ex.com/m/a.TestS"})


def test_fail_fast_finishes_no_red_package():
    outcome = read(recorded("go/failfast"), "go test -failfast ./...", 1)
    assert (outcome.complete, outcome.finished_units) == (False, set())


def test_a_package_that_does_not_build_makes_the_rest_incomplete():
    outcome = read(recorded("go/build-failed") + recorded("go/packages-pty"), "go test ./...", 1)
    assert (outcome.failed, outcome.complete) == (6, False)


def test_a_script_that_prints_a_failure_line_and_succeeds_is_no_run():
    assert read("--- FAIL: TestGhost (0.00s)\n", "./deploy.sh", 0).verdict is None


def test_a_file_is_left_out_unless_its_package_is_in_this_module(project):
    (project / "go.mod").write_text("module ex.com/m/a/other\n")
    assert read(captured("go-test")).failures[0][:4] == ("ex.com/m/a.TestA/x_y", None, None, "ex.com/m/a")


@pytest.mark.parametrize("case", ["go/output-without-newline", "go/json-packages"])
def test_the_report_is_that_of_the_tests_own_package(case):
    report = report_of(case, "store.TestNew")
    assert "got 4" in report
    assert "got 3" not in report
    assert "first try" not in report


def test_a_rerun_keeps_the_tags_and_what_is_for_the_binary():
    failure = Failure("m/a.TestA/[x]", unit="m/a")
    assert rerun("go test -tags db -run A ./... -args -big", failure) == [
        r"go test -tags db -count=1 -v -run=^TestA$/^\[x\]$ m/a -args -big"
    ]


def test_loose_files_are_rerun_as_files():
    failure = Failure("command-line-arguments.TestA", unit="command-line-arguments")
    assert rerun("go test a_test.go", failure) == ["go test -count=1 -v -run=^TestA$ a_test.go"]


def red(text, command="go test ./..."):
    return read(f"{text}FAIL\nFAIL\tshop\t0.1s\n", command, 1)


def events(*triples):
    return "".join(
        json.dumps(
            {"Action": action, "Package": "shop"}
            | ({"Test": test} if test else {})
            | ({"Output": text} if text else {}),
            separators=",:",
        )
        + "\n"
        for action, test, text in triples
    )


@pytest.mark.parametrize("printed", ["total: ", "a-b", "  x", '{"a": 1}'])
def test_output_without_a_newline_hides_no_failure(printed):
    outcome = red(f"{printed}--- FAIL: TestTax (0.00s)\n    a_test.go:6: set up\n    a_test.go:7: got 2\n")
    assert (outcome.failing, outcome.failures[0].cause.message) == (["shop.TestTax"], "got 2")


@pytest.mark.parametrize(
    "text",
    [
        "--- FAIL: Example (0.00s)\ngot:\n--- FAIL: TestGhost (0.00s)\nwant:\n--- FAIL: TestGhoul (0.00s)\n",
        "saw --- FAIL: TestGhost (0.00s)\n--- FAIL: Example (0.00s)\n",
    ],
)
def test_a_printed_result_is_none(text):
    assert red(text).failing == ["shop.Example"]


def test_a_slash_in_a_subtests_name_makes_it_no_child_of_its_sibling():
    names = ["TestR//u", "TestR//u/1"]
    plain = red("--- FAIL: TestR (0.00s)\n" + "".join(f"    --- FAIL: {name} (0.00s)\n" for name in names))
    steps = [(action, name, "") for name in names for action in ("run", "fail")]
    as_json = read(events(("run", "TestR", ""), *steps, ("fail", "TestR", ""), ("fail", "", "")))
    assert plain.failing == as_json.failing == [f"shop.{name}" for name in names]


def test_a_parent_that_dies_may_not_have_reached_its_subtests():
    assert red("--- FAIL: TestA (0.00s)\n    a_test.go:4: no database\n").unreached == ("shop.TestA/",)
    child = "--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/x (0.00s)\n        a_test.go:6: wrong\n"
    assert "shop.TestA/" not in red(child).unreached
    assert "shop.TestA/" in red(f"{child}    a_test.go:9: giving up\n").unreached


@pytest.mark.parametrize(
    "text",
    [
        "BenchmarkA/s-2  \t--- FAIL: BenchmarkA/s-2\n    a_test.go:5: late\n",
        "BenchmarkA\nBenchmarkA/s\n    a_test.go:5: late\n--- FAIL: BenchmarkA/s-2\n",
    ],
)
def test_a_benchmark_fails_like_a_test(text):
    (failure,) = red(f"goos: linux\n{text}--- FAIL: BenchmarkA\n").failures
    assert (failure.name, failure.cause.message) == ("shop.BenchmarkA/s", "late")
    assert rerun("go test -bench . ./...", failure) == ["go test -count=1 -v -run=^$ -bench=^BenchmarkA$/^s$ shop"]


TIME_OUT = """panic: test timed out after 1s
\trunning tests:
\t\tTestHang (1s)
\t\tTestHang/s (1s)

goroutine 4 [sleep]:
time.Sleep(0xdf8475800)
\t/opt/go/src/runtime/time.go:363 +0x165
shop.TestHang.func1(0x1635?)
\t/src/shop/a_test.go:3 +0x1d
testing.tRunner(0x1635, 0x592eb0)
\t/opt/go/src/testing/testing.go:2036 +0xea
"""


@pytest.mark.parametrize(
    "output",
    [
        f"{TIME_OUT}FAIL\tshop\t1.0s\n",
        events(*(("output", "TestHang/s", line) for line in TIME_OUT.splitlines(True)), ("fail", "", "")),
    ],
    ids=["plain", "json"],
)
def test_a_time_out_fails_the_test_that_was_running(output):
    outcome = read(output)
    assert (outcome.failing, outcome.complete) == (["shop.TestHang/s"], False)
    assert outcome.failures[0].cause[:2] == ("panic: test timed out after 1s", (("/src/shop/a_test.go", 3),))
    assert "timed out" in report_in(output.encode(), "GO", outcome.failures[0])


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("# shop [shop.test]\n./a_test.go:3:28: undefined: rund\nFAIL\tshop [build failed]\n", "undefined: rund"),
        ("# shop/tax\na_test.go:3:1: syntax error\nFAIL\tshop [build failed]\n", "syntax error"),
        (
            "panic: no db\n\ngoroutine 1 [running]:\nshop.init.0()\n\ta_test.go:3 +0x25\nFAIL\tshop\t0.1s\n",
            "panic: no db",
        ),
    ],
)
def test_a_package_that_does_not_load_says_why(output, message):
    (package,) = read(output).unloaded
    assert (package.name, package.cause[:2]) == ("shop", (message, (("a_test.go", 3),)))
    assert rerun("go test ./...", package) == ["go test -count=1 -v shop"]


def test_testify_gives_its_error():
    fields = ["Error Trace:\t/a_test.go:5", "Error:      \tShould be true", "Test:       \tTestA"]
    report = "    a_test.go:5: \n" + "".join(f"        \t{field}\n" for field in fields)
    assert red(f"--- FAIL: TestA (0.00s)\n{report}").failures[0].cause.message == "Should be true"


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", " \n"), str.expandtabs], ids=["trailing", "no tabs"])
def test_a_copied_log_reads_the_same(saved):
    outcome = read(saved("--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop\t0.1s\nok  \tshop/tax\t0.1s\n"))
    assert (outcome.failing, outcome.complete) == (["shop.TestA"], True)


def test_a_packages_line_is_read_with_its_white_space_squeezed():
    assert read("goos: linux\nBenchmarkTax-8 100\t52 ns/op\nPASS\nok shop/cart\t1.5s\n").verdict == "passed"
