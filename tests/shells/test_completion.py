from tests.support.fights import enter_now, outcome

NAMES = {"test_a.py::te": "test_a.py::test_tax[a b=$(x)]", "cart.test.js": "cart.test.js › it's (free)"}


def test_a_tests_name_completes_as_one_word(shell, project):
    enter_now(project, outcome(*NAMES.values()))
    before = "autoload -U compinit; compinit -D; bindkey -e" if shell.name == "zsh" else ""
    with shell.terminal(before) as terminal:
        for typed, name in NAMES.items():
            terminal.type(f"clawd why {typed}\t\x01printf '<%s>' \n")
            terminal.expect(f"<clawd><why><{name}>")
