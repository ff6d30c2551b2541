import pytest

from clawd_wrap.diagnose.edits import Checkouts, Difference, lines_today
from clawd_wrap.worktree.position import locate
from clawd_wrap.worktree.scratch.tree import EXECUTABLE, PLAIN, File, Tree
from clawd_wrap.worktree.snapshot import take_snapshot
from tests.support.shop import Shop


@pytest.fixture
def tree(project):
    empty = Tree(locate(str(project)), "0" * 40, {})
    return lambda **texts: empty.replacing({name: File(PLAIN, text.encode()) for name, text in texts.items()})


def test_each_hunk_applies_alone_and_all_give_the_new_tree(tree):
    old = tree(code="a\nb\nc\nd", gone="x\n", data="\0", script="run\n")
    new = tree(code="A\nA\nb\nc\nD\n", added="", data="\0\1").replacing({"script": File(EXECUTABLE, b"run\n")})
    difference = Difference(old, new)
    assert [edit.whole for edit in difference.edits] == ["added", "", "", "binary", "deleted", "mode or line ends"]
    alone = [difference.applied([edit]).read(["code"])["code"] for edit in difference.edits[1:3]]
    assert alone == [b"A\nA\nb\nc\nd", b"a\nb\nc\nD\n"]
    assert difference.applied(difference.edits).digest == new.digest


@pytest.mark.parametrize(
    ("then", "today", "lines"),
    [
        ("a\nB\nc\n", "new\nnew\na\nB\nc\n", (4, 4)),
        ("a\nB\nc\n", "a\none\ntwo\nc\n", (2, 3)),
        ("a\nB\nc\n", "A\nBB\nC\n", (2, 2)),
        ("a\nb\n", "a\nb\n", (2, 2)),
        ("a\nB\nc\n", None, None),
    ],
)
def test_lines_are_those_of_todays_file(tree, then, today, lines):
    (edit,) = Difference(tree(code="a\nb\nc\n"), tree(code=then)).edits
    assert lines_today([edit.hunk], tree(code=then), tree(code=today) if today else tree()) == [lines]


def test_what_a_checkout_changes_is_no_edit(project):
    shop = Shop(project)
    head = shop.commit({"picture": "version https://git-lfs.github.com/spec/v1\n", "windows": "a\n"})
    shop.write({"picture": "the real bytes", "windows": "a\r\n", "shop.py": "edited"})
    location = locate(str(project))
    today = Tree.load(location, take_snapshot(location, seconds=60))
    assert Checkouts(today, head).tree(head).differences(today) == ["shop.py"]
