"""A small project whose files tell what each of its tests does."""

import re
from typing import NamedTuple

MODULES = {"cart": ("add", "drop", "total", "empty"), "tax": ("rate", "round", "refund"), "ship": ("cost", "label")}
TESTS = {f"test_{module}.py::test_{word}": (module, word) for module, words in MODULES.items() for word in words}
_GAP = "\n#\n#\n#\n"  # so that git merges edits of neighbouring lines


def file_of(test):
    return test.partition("::")[0]


class Code(NamedTuple):
    """A work tree at one moment."""

    files: dict[str, str]

    def state(self, test):
        """One of "pass", "fail", "luck", "skip" and "absent"."""
        word = TESTS[test][1]
        source = self.files.get(file_of(test), "")
        if f"def test_{word}(" not in source:
            return "absent"
        if f"skip\ndef test_{word}(" in source:
            return "skip"
        return {"True": "pass", "False": "fail", "LUCK": "luck"}[self.line(test).split()[2]]

    def line(self, test):
        """The line of code that decides it. Each edit leaves its number there."""
        module, word = TESTS[test]
        return re.search(rf"(?m)^{word.upper()} = .*", self.files[f"{module}.py"])[0]

    def loads(self, file):
        return "import missing" not in self.files[file.removeprefix("test_")]

    @property
    def test_files(self):
        return sorted(name for name in self.files if name.startswith("test_"))


def read(folder):
    return Code({path.name: path.read_text() for path in folder.glob("*.py")})


def create(folder):
    (folder / "pyproject.toml").write_text("")
    for module, words in MODULES.items():
        lines = ["LUCK = None", *(f"{word.upper()} = True  # edit 0" for word in words), "import os"]
        (folder / f"{module}.py").write_text(_GAP.join(lines) + "\n")
    for test, (module, word) in TESTS.items():
        if module != "ship" and word not in ("empty", "refund"):
            write_test(folder, test, "plain")


def set_value(folder, test, value, number):
    module, word = TESTS[test]
    _substitute(folder / f"{module}.py", rf"^{word.upper()} = .*", f"{word.upper()} = {value}  # edit {number}")


def set_loading(folder, module, loads):
    _substitute(folder / f"{module}.py", "^import .*", "import os" if loads else "import missing")


def write_test(folder, test, form):
    """`form` is "plain", "skip" or "absent". A file goes with its last test."""
    code, (module, _), path = read(folder), TESTS[test], folder / file_of(test)
    forms = {name: code.state(name) for name in TESTS if file_of(name) == path.name} | {test: form}
    functions = [_function(name, how) for name, how in forms.items() if how != "absent"]
    if functions:
        path.write_text("\n\n".join([f"import pytest\n\nimport {module}\n", *functions]))
    else:
        path.unlink(missing_ok=True)


def _function(test, form):
    module, word = TESTS[test]
    return "@pytest.mark.skip\n" * (form == "skip") + f"def test_{word}():\n    assert {module}.{word.upper()}\n"


def _substitute(path, pattern, line):
    path.write_text(re.sub(pattern, line, path.read_text(), flags=re.MULTILINE))
