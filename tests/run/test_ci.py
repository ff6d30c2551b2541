import pytest
from markdown_it import MarkdownIt

from clawd_wrap.compare.result import Result, some_tests
from clawd_wrap.run.ci import report_to_ci
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.settings import load_settings
from clawd_wrap.settings.editor import set_value
from clawd_wrap.store.runs import RunRecord

VERDICT = "clawd: PYTEST failed - 1 failed, 4 passed - a boss appears with 1 HP (exit 1)\n"


@pytest.fixture
def summary(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    (project / "api").mkdir()
    (project / "api/a,b.py").touch()
    return tmp_path / "summary"


@pytest.fixture
def report(project, capfd):
    def report(*failures, result=None, fresh_line=True):
        outcome = Outcome("PYTEST", "failed", len(failures), 4, 0, failures)
        result = result or Result("appeared", hp=len(failures), max_hp=len(failures))
        run = RunRecord(str(project), str(project / "api"), outcome, result, Selection(), "", (), "", "wrapper", 0)
        report_to_ci([run], load_settings(), fresh_line=fresh_line, exit_code=1)
        out, err = capfd.readouterr()
        assert out == ""
        return err

    return report


def test_any_ci_gets_one_line(report, monkeypatch):
    assert report(Failure("a")) == ""
    monkeypatch.setenv("GITLAB_CI", "true")
    assert report(Failure("a", "a,b.py", 3)) == VERDICT
    assert report(Failure("a"), fresh_line=False) == "\n" + VERDICT


def test_never_under_claude_code(report, summary, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert report(Failure("a")) == ""
    assert not summary.exists()


def test_an_annotation_is_relative_to_the_workspace_and_escaped(report, summary):
    said = report(Failure("50%0A\n::warning::x", "a,b.py", 3))
    assert said == "::error file=api/a%2Cb.py,line=3,title=PYTEST::50%250A ::warning::x failed\n" + VERDICT


@pytest.mark.parametrize("place", [("a,b.py", None), (None, 3), ("gone.py", 3), (__file__, 3)])
def test_no_annotation_without_a_place_in_the_workspace(report, summary, place):
    assert report(Failure("a", *place)) == VERDICT


def test_a_flood_is_cut_short_with_what_broke_first(report, summary):
    failures = [Failure(f"test_{number}", "a,b.py", 1) for number in range(5000)]
    lines = report(*failures, result=Result("fought", broke=some_tests(["test_4000"]), hp=5000)).splitlines()
    assert (len(lines), lines[0].rpartition("::")[2]) == (11, "test_4000 failed")
    assert "- and 4,950 more" in summary.read_text()


@pytest.mark.parametrize("name", ["<img src=x>", "``` `a` | [x](y)", "`", "**a** @b #1 \\"])
def test_names_stay_text_in_the_summary(report, summary, name):
    report(Failure(name))
    spans = [token.children for token in MarkdownIt().parse(summary.read_text()) if token.children][-1]
    assert [(span.type, span.content) for span in spans] == [("code_inline", name)]


def test_the_summary_can_be_off_full_or_unwritable(report, summary):
    summary.write_bytes(b"x" * (1 << 20))
    report(Failure("a"))
    assert summary.stat().st_size == 1 << 20
    summary.unlink()
    summary.mkdir()
    assert report(Failure("a")).endswith(VERDICT)
    summary.rmdir()
    set_value("ci.summary", False)
    assert report(Failure("a")) == VERDICT
    assert not summary.exists()


def test_without_the_pet_only_facts_remain(report, summary):
    set_value("pet", False)
    assert "boss" not in report(Failure("a")) + summary.read_text()


def test_a_real_run_unless_quiet(project, summary, clawd):
    (project / "api/test_a.py").write_text("def test_a():\n    assert False\n")
    assert clawd("run", "--quiet", "--", "pytest", cwd=project / "api").stderr == ""
    assert not summary.exists()
    assert clawd("run", "--", "pytest", cwd=project / "api").stderr.splitlines() == [
        "::error file=api/test_a.py,line=2,title=PYTEST::test_a.py::test_a failed: AssertionError: assert False",
        "clawd: PYTEST failed - 1 failed - the boss has 1/1 HP (exit 1)",
    ]
