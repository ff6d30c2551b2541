import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.logs import findings
from clawd_wrap.logs.summary import as_json, with_reports_summed
from tests.support import ci_logs
from tests.support.ci_logs import (
    RUNS,
    buildkit,
    compose,
    gh_view,
    github,
    github_step,
    gitlab,
    interleaved,
    jenkins,
    outcome_of,
    prefixed,
    pytest_output,
    scan,
    stamped,
)

RED, OTHER_RED, GREEN = pytest_output(["a", "b"]), pytest_output(["b", "c"]), pytest_output([], ["a", "b", "test_ok"])
JEST = (RUNS / "jest" / "default-pipe.out").read_bytes()


def seen(log, *given):
    return [(run.job, run.call.line, run.outcome.verdict, run.outcome.exit) for run in scan(log, *given)]


@pytest.mark.parametrize(
    "log",
    [
        b"".join(github("pytest", *job) for job in [(RED, 1, "x"), (OTHER_RED, 1, "y"), (GREEN, 0, "z")]),
        interleaved(*(gh_view("pytest", *job) for job in [(RED, 1, "x"), (OTHER_RED, 1, "y"), (GREEN, 0, "z")])),
        interleaved(compose(RED, "x"), compose(OTHER_RED, "y"), compose(GREEN, "z")),
        b"".join(b"[Pipeline] { (Branch: %s)\n" % name for name in (b"x", b"y", b"z"))
        + interleaved(prefixed(RED, b"[x] "), prefixed(OTHER_RED, b"[y] "), prefixed(GREEN, b"[z] ")),
    ],
    ids=["github", "gh", "compose", "jenkins"],
)
def test_matrix_jobs_are_views_of_one_suite(log):
    report = as_json(scan(log), partial=False, exit_code=None)
    assert sorted((run["job"], run["failed"]) for run in report["runs"]) == [("x", 2), ("y", 2), ("z", 0)]
    assert (report["verdict"], report["failed"]) == ("failed", 3)
    assert sorted(report["failing"]) == ["test_a.py::a", "test_a.py::b", "test_a.py::c"]


def test_different_runners_and_selections_add_up():
    steps = [("pytest unit", GREEN, 0), ("pytest slow", RED, 1), ("npx jest", JEST, 1)]
    outcome, jest = outcome_of(b"".join(github(*step, job=step[0]) for step in steps)), outcome_of(JEST)
    assert (outcome.failed, outcome.passed) == (2 + jest.failed, 4 + jest.passed)
    assert [run.outcome.boss for run in scan(RED + JEST)] == ["PYTEST", "JEST"]


def test_interleaved_build_stages_are_parted():
    log = interleaved(buildkit("pytest", RED, 1, 8), buildkit('["npx", "jest"]', JEST, 1, 11)).replace(b"------\n", b"")
    assert sorted((run.call.line, run.outcome.exit) for run in scan(log)) == [("npx jest", 1), ("pytest", 1)]


def test_a_launcher_around_containers_adds_no_run():
    assert seen(github("make test", compose(RED), 2)) == [("test / tests-1", "make test", "failed", None)]


@pytest.mark.parametrize("wrap", [github, gitlab, jenkins, ci_logs.azure, buildkit, ci_logs.classic_builder])
def test_a_test_command_that_fails_without_output_crashed(wrap):
    assert [row[1:] for row in seen(wrap("pytest", b"No module named pytest\n", 4))] == [("pytest", "crashed", 4)]
    assert seen(wrap("make lint", b"3 failed\n", 1)) == []


def test_a_later_command_owns_the_status():
    assert seen(github("pytest\nmypy", GREEN, 1)) == [("test", "pytest\nmypy", "passed", None)]
    assert seen(jenkins("pytest", GREEN + b"+ mypy\n", 1)) == [("", "pytest", "passed", None)]


def test_a_cancelled_job_never_passes():
    log = stamped(github_step("make test", GREEN, 0) + b"##[error]The operation was canceled.\nPost job cleanup.\n")
    assert seen(log) == [("", "make test", "crashed", None)]


def test_a_group_of_the_script_is_no_step():
    output = b"##[group]Run the tests\n" + RED + b"##[endgroup]\n"
    assert seen(github("pytest", output, 1)) == [("test", "pytest", "failed", 1)]


def test_lines_that_github_made_annotations_are_read():
    assert outcome_of(github("pytest", RED.replace(b"\nFAILED", b"\n##[error]FAILED"), 1)) == outcome_of(
        RED, "pytest", 1
    )


def test_gitlab_joins_continued_lines():
    log = ci_logs.gitlab_stamped("pytest", RED, 1).replace(b"2 failed", b"2 fa\n2026-03-04T05:06:07.000001Z 01O+iled")
    assert outcome_of(log) == outcome_of(RED, "pytest", 1)


def test_an_earlier_cd_belongs_to_the_command():
    log = gitlab("pytest", RED, 1).replace(b"pip install pytest", b"cd api")
    assert [run.call.invocations[0].folder for run in scan(log)] == ["api"]


def test_a_gitlab_log_without_colour():
    log = b"Running with gitlab-runner 18\n$ yarn test\nyarn run v1\n$ jest\n%sERROR: Job failed: exit code 1\n" % JEST
    assert seen(log) == [("", "jest", "failed", 1)]


def test_jenkins_console_notes_are_dropped():
    log = jenkins("pytest", RED, 1).replace(b"[Pipeline]", b"\x1b[8mha:////4Kc+Ab==\x1b[0m[Pipeline]")
    assert seen(log) == [("", "pytest", "failed", 1)]


def test_a_timestamp_that_a_test_prints_is_not_a_prefix():
    assert outcome_of(GREEN + stamped(b"===== 9 failed in 0.01s =====\n")).verdict == "passed"


def test_the_given_command_and_status_fill_in_what_the_log_lacks():
    assert seen(github("./ci.sh", GREEN, 1), "pytest -k a", 1) == [("test", "pytest -k a", "crashed", 1)]
    two_jobs = github("./ci.sh", GREEN, 0, "x") + github("./ci.sh", RED, 1, "y")
    assert seen(two_jobs, "pytest", 1) == [("x", "pytest", "passed", None), ("y", "pytest", "failed", None)]


def test_runs_past_the_limit_still_count(monkeypatch):
    monkeypatch.setattr(findings, "RUN_LIMIT", 2)
    monkeypatch.setattr(findings, "_SUMMED_AT_ONCE", 2)
    runs = scan(b"".join(map(pytest_output, [[], [], [], ["a"], [], ["b"], []])))
    assert [(run.outcome.failed, run.outcome.passed) for run in runs] == [(0, 1), (0, 1), (2, 5)]


def test_reports_past_the_limit_add_up(monkeypatch):
    monkeypatch.setattr(findings, "RUN_LIMIT", 2)
    report = b'<testsuite><testcase name="a%d"/><testcase name="b%d"><failure/></testcase></testsuite>'
    outcome = outcome_of(ci_logs.zipped({f"{n}.xml": report % (n, n) for n in range(9)}))
    assert (outcome.failed, outcome.passed) == (9, 9)


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (b'\x1b[32;1mThe command "pytest" exited with 0.\x1b[0m', ("passed", 0)),
        (b'\x1b[31;1mThe command "pytest" exited with 1.\x1b[0m', ("crashed", 1)),
        (b"No output has been received in the last 10m0s, this potentially indicates", ("crashed", None)),
    ],
)
def test_travis_gives_the_command_and_its_status(ending, expected):
    start = b"travis_fold:end:install\r\x1b[0Ktravis_time:start:1f\r\x1b[0K$ pytest\r\n"
    end = b"travis_time:end:1f:start=1,finish=2,duration=1\r\x1b[0K\r\n%s\r\n" % ending
    assert seen(start + GREEN + end) == [("", "pytest", *expected)]


WRAPS = [github, gh_view, ci_logs.gitlab_stamped, gitlab, jenkins, ci_logs.azure, buildkit, ci_logs.classic_builder]
LINES = sorted({line for wrap in WRAPS for line in wrap("pytest", RED + compose(RED), 1).split(b"\n")})


@given(st.lists(st.sampled_from(LINES) | st.sampled_from([b"\xff\xfe", b"#8 [a] RUN [1]", b"\r", b""]), max_size=60))
def test_no_jumble_of_markers_invents_a_failure(lines):
    assert set(outcome_of(b"log\n" + b"\n".join(lines)).failing) <= {"test_a.py::a", "test_a.py::b"}


def test_an_empty_line_without_its_space_does_not_shift_the_others():
    assert outcome_of(b"tests-1  |\n" * 300 + prefixed(RED, b"tests-1  | ")).failed == 2


def test_a_build_step_goes_on_after_a_pause():
    log = buildkit("pytest", RED, 1).replace(b"#8 1.003", b"#8 ...\n\n#8 [test 3/3] RUN pytest\n#8 1.003", 1)
    assert seen(log) == [("test", "pytest", "failed", 1)]


def test_a_line_that_gitlab_continues_keeps_its_space():
    first, second = b"2026-03-04T05:06:07.123456Z 01O ", b"\n2026-03-04T05:06:07.123456Z 01O+"
    log = prefixed(RED, first).replace(b"2 f", b"2 " + second + b"f")
    assert outcome_of(log).failed == 2


@pytest.mark.parametrize(
    "start",
    [b"Started by user a\n[shop] $ /opt/bin/pytest -q\n", b"travis_fold:end:install\r\n$ /opt/bin/pytest -q\r\n"],
)
def test_freestyle_jenkins_and_older_travis_show_the_command(start):
    assert seen(start + RED) == [("", "/opt/bin/pytest -q", "failed", None)]


def test_reports_are_summed_by_boss():
    files = {f"{n}.xml": b'<testsuite><testcase name="a%d"><failure/></testcase></testsuite>' % n for n in range(3)}
    runs = with_reports_summed(scan(ci_logs.zipped({**files, "build.log": RED})))
    assert [(run.job, run.outcome.failed) for run in runs] == [("build.log", 2), ("3 reports", 3)]
