import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawd_wrap.cmdline.shell.flow import Setting, commands
from clawd_wrap.cmdline.shell.parser import parse

PIECES = [*"()|&;<>{}`'\"\\$#=! \n\0", "$(", "${", "$((", "<<", "<<-", "E", "a", "f()", "[[", "]]", ";;", "cd ", "~"]
PIECES += [f" {word} " for word in ("if", "then", "fi", "for", "in", "do", "done", "case", "esac", "function")]


def run(line):
    return [([word.text for word in simple.words], setting) for simple, setting in commands(parse(line), Setting())]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 'b c' \"d\\\"e\" f\\ g '' $'h\\ti'", [["a", "b c", 'd"e', "f g", "", "h\ti"]]),
        ("a b#c # d\r\ne \\\r\n f", [["a", "b#c"], ["e", "f"]]),
        ("X=1 a Y=2 2>&1 >out <in 3", [["a", "Y=2", "3"]]),
        ("X=(a b) Y=$(c); d", [["c"], ["d"]]),
        ('a "$(b ")")" `c` ${X:-$(d)}', [["b", ")"], ["c"], ["d"], ["a", '$(b ")")', "`c`", "${X:-$(d)}"]]),
        ("a <(b) |& c", [["b"], ["a", "$(...)"], ["c"]]),
        ("a <<A <<'B'\n$(b) c\nA\n$(d)\nB\ne", [["b"], ["a"], ["e"]]),
        ("X=$((1 << 2))\na", [["a"]]),
        ("for ((i = 0; i < 2; i++)); do a; done", [["a"]]),
        ("for x do a; done; while b; do c; done <in", [["a"], ["b"], ["c"]]),
        ("case $x in (a|b) c;; d) e ;& *) f\nesac; g", [["c"], ["e"], ["f"], ["g"]]),
        ("if [[ a && b < c ]]; then d; elif e; then f; else g; fi", [["d"], ["e"], ["f"], ["g"]]),
        ("function f { a; }; g () ( b ); g; f", [["b"], ["a"]]),
        ("f() { a; f; }; f", [["a"], ["f"]]),
        ("a if done }", [["a", "if", "done", "}"]]),
        ("a 'never closed", [["a", "never closed"]]),
        (") ;; fi; a", [["a"]]),
    ],
)
def test_commands(line, expected):
    assert [words for words, _ in run(line)] == expected


@pytest.mark.parametrize(
    ("line", "folder", "owns_exit", "piped"),
    [
        ("cd a && t 2>&1;\n", "a", True, False),
        ("(cd a); cd b | cat; t", ".", True, False),
        ("{ cd a; }; cd ../b; cd c; cd -; (t)", "b", True, False),
        ("pushd a; popd; t &", ".", False, False),
        ("pushd a; pushd; t", None, True, False),
        ("pushd a; pushd +1; t", None, True, False),
        ("pushd a; pushd b; popd -n; t", None, True, False),
        ("cd -P -- a; t", "a", True, False),
        ("cd $X; t >log", None, True, True),
        ("cd $X; cd /srv; ! t", "/srv", False, False),
        ("cd a || cd b; t || true", None, False, False),
        ("if x; then cd a; fi; t | tail", None, False, True),
        ("{ t; } 2>log", ".", True, True),
        ("for x in 1 2; do t; done", ".", False, False),
        ("x=$(t)", ".", False, True),
    ],
)
def test_surroundings(line, folder, owns_exit, piped):
    assert [setting for words, setting in run(line) if words == ["t"]] == [Setting(folder, {}, owns_exit, piped)]


def test_home(home):
    assert run("cd ~/a; t")[-1][1].folder == str(home / "a")


@pytest.mark.parametrize("opener", ["(", "$(", '"$(', "${", "{ ", "if ", "$((", "f() { ", "case a in a) "])
def test_endless_nesting_runs_nothing(opener):
    assert run(opener * 5000) == []


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_any_text_gives_words_in_their_places(line):
    for simple, _ in commands(parse(line), Setting()):
        starts = [word.start for word in simple.words if word.start is not None]
        assert starts == sorted(set(starts))
        assert all(line[start] not in " \t\n;&|" for start in starts)
