import pytest

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.watch import commands
from clawd_wrap.watch.state import Follower
from tests.support.fights import enter_now, outcome
from tests.watch.views import failure


def argv_for(project, file, **environment):
    enter_now(project, outcome(failure("test_tax", "KeyError: 1", file, 3)))
    return commands.editor_argv(Follower(str(project)).state.work.entries[0], str(project), environment)


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, ["vi", "+3", "FILE"]),
        ({"EDITOR": "nano", "VISUAL": "emacsclient -a ''"}, ["emacsclient", "-a", "", "+3", "FILE"]),
        ({"EDITOR": "/opt/code --wait"}, ["/opt/code", "--wait", "--goto", "FILE:3"]),
        ({"EDITOR": "hx"}, ["hx", "FILE:3"]),
        ({"EDITOR": "pycharm"}, ["pycharm", "--line", "3", "FILE"]),
    ],
)
def test_each_editor_is_told_the_line_in_its_own_way(project, environment, expected):
    (file := project / "-a {line}; b.py").touch()
    assert argv_for(project, file.name, **environment) == [word.replace("FILE", str(file)) for word in expected]


@pytest.mark.parametrize(
    ("edited", "line"), [("new\nnew\na\nb\nc\nd\n", "+5"), ("b\nC\nd\n", "+2"), ("a\nb\nd\n", "+3")]
)
def test_the_line_is_followed_through_edits(project, edited, line):
    (project / "shop.py").write_text("a\nb\nc\nd\n")
    enter_now(project, outcome(failure("test_tax", "KeyError: 1", line=3)))
    (project / "shop.py").write_text(edited)
    assert commands.editor_argv(Follower(str(project)).state.work.entries[0], str(project), {})[1] == line


def test_a_file_outside_the_project_is_not_opened(project):
    (project.parent / "other.py").touch()
    with pytest.raises(ClawdError, match="no file of this project"):
        argv_for(project, "../other.py")


def test_a_command_from_a_log_is_never_run(project):
    enter_now(project, outcome("test_tax"), command="pytest")
    with pytest.raises(ClawdError, match="through `clawd run`"):
        commands.run_all(Follower(str(project)).state.work)
