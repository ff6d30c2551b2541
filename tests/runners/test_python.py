"""nose2, Django, and the launchers of Python's runners."""

import pytest

from clawd_wrap.testing import read
from tests.support.recordings import recorded


def test_functions_and_their_cases_have_names_that_nose2_accepts():
    outcome = read(recorded("nose2/functions-verbose"), "nose2 -v", 1)
    names = {"test_gen:1", "test_plain", "test_p:2", "T.test_q:2", "TestC.test_m"}
    assert (set(outcome.failing), outcome.passed_names) == ({f"test_f.{name}" for name in names}, {"test_f.test_ok"})


def test_a_hatch_matrix_is_a_union():
    output = b"".join(f"──── hatch-test.py3.{n} ────\n".encode() + recorded("hatch/default-pipe") for n in (11, 12))
    assert read(output).failed == read(output, "hatch test --all", 1).failed == 7


@pytest.mark.parametrize(
    "line",
    [
        "py312: exit 1 (0.5 seconds) /app> python -I -m pip install pytest pid=7\n  evaluation failed :( (1 seconds)",
        "nox > Command python -m pip install pytest failed with exit code 1:",
    ],
)
def test_an_environment_that_does_not_install_leaves_the_run_incomplete(line):
    outcome = read(recorded("pytest/default-pipe") + f"{line}\n".encode(), "nox" if "nox" in line else "tox", 1)
    assert (outcome.verdict, outcome.complete) == ("failed", False)


def test_skipped_sessions_are_no_win():
    assert read("nox > Session tests-3.9 skipped: Python interpreter 3.9 not found.\n", "nox", 0).verdict == "empty"


def test_a_log_of_a_red_launcher_is_no_win():
    assert read(recorded("hatch/pass") + b"  evaluation failed :( (1.0 seconds)\n").verdict == "crashed"
