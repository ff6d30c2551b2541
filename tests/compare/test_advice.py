from clawd_wrap.sdk.selection import Selection
from tests.support.arena import INTEGRATION, UNIT
from tests.support.fights import enter, outcome


def advice_after(folder, *runs):
    for failing, selection in runs:
        command = " ".join(["pytest", *selection.paths, *selection.filters])
        result = enter(folder, outcome(*failing), selection=selection, command=command).result
    return result.finish_with, result.finishes, result.hp


def test_a_green_run_elsewhere_clears_nothing_and_says_what_would(project):
    assert advice_after(project, (["unit/a.py::x"], UNIT), ([], INTEGRATION)) == ("pytest unit", 1, 1)


def test_a_command_is_promised_to_clear_only_what_it_covers(project):
    runs = (["unit/a.py::x", "unit/a.py::y"], UNIT), (["integration/b.py::z"], INTEGRATION), ([], Selection(("e2e",)))
    assert advice_after(project, *runs) == ("pytest unit", 2, 3)


def test_with_no_failure_left_it_names_the_run_that_summoned_the_boss(project):
    assert advice_after(project, (["unit/a.py::x"], Selection()), ([], UNIT)) == ("pytest", 0, 0)


def test_it_is_spelt_from_the_folder_of_this_run(project):
    (project / "pyproject.toml").touch()
    (project / "integration").mkdir()
    enter(project, outcome("unit/a.py::x"), selection=UNIT, command="pytest unit")
    later = enter(project / "integration", outcome(), selection=Selection((".",)), command="pytest")
    assert later.result.finish_with == "cd .. && pytest unit"
