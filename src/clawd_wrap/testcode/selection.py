"""Reads a runner's settings and scripts for whether they leave a test out."""

import fnmatch
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from clawd_wrap.testcode.manifests import RUNNERS, blocks

# Options and keys are spelt in lower-case letters only, with one dash before a flag that is too common a word alone.
_EXCLUDING_PATHS = frozenset(
    [
        "deselect",
        "ignore",
        "ignoreglob",
        "collectignore",
        "collectignoreglob",
        "norecursedirs",
        "testpathignorepatterns",
        "modulepathignorepatterns",
        "exclude",
        "excludes",
        "excludepattern",
        "testignore",
    ]
)
_EXCLUDING_NAMES = frozenset(
    [
        "not",
        "-skip",
        "excludegroup",
        "excludedgroups",
        "excludetags",
        "excludetestsmatching",
        "grepinvert",
        "testskippattern",
    ]
)
_SELECTING = frozenset(
    [
        "<paths>",
        "testpaths",
        "pythonfiles",
        "pythonfunctions",
        "testmatch",
        "testregex",
        "testpathpattern",
        "testpathpatterns",
        "testnamepattern",
        "roots",
        "include",
        "spec",
        "grep",
        "-run",
        "-filter",
        "-k",
        "-m",
        "-t",
    ]
)
_SWITCHES = ("q", "v", "x", "passwithnotests", "runinband", "ci", "silent", "verbose", "coverage")
_NO_VALUES = ("\n", "and", "or", "run", "watch", "related", "posargs")
_NO_SETTING = r"^(?:#|//|\[[\w:.-]+\]$|import |from |deps)|install"
_OTHER_SETTINGS = "coverage|typecheck|deps|benchmark|server|optimizeDeps|build|watch"
_CHOICES = r"([^\s\"',{}]{0,100})\{(\w{1,20}(?:,\w{1,20}){1,9})\}([^\s\"']{0,100})"
_TOKEN = r"--?[A-Za-z][\w-]*=?|<[A-Za-z]+>|[\w-]{1,40}[\"']? ?(?:\+?=|:(?![:\w]))|[^\s\"',=\[\]{}()<>;]+|[\]\n;>]"


class Place(NamedTuple):
    """What a test can be picked by."""

    path: str
    """From the suite's root."""
    titles: Sequence[str]
    marks: Sequence[str]


def newly_leaves_out(before: Mapping[str, str], after: Mapping[str, str], was: Place, place: Place) -> bool:
    """Each side has its settings by name. A new script leaves nothing out, since the old ones still run the test."""
    for name, text in after.items():
        old = before.get(name, "")
        if name.startswith("scripts.") and (name not in before or old == text):
            continue
        if _runs_tests(old) and not _runs_anything(text):
            return True
        if _leaves_out(_without_new_commands(old, text), place) and not _leaves_out(old, was):
            return True
    return False


def ignored_by_conftest(source: str) -> str:
    """As a setting. The rest of that file is code, in which any word may be a variable."""
    lists = re.findall(r"collect_ignore\w{0,5}(?: \+?= |\.append|\.extend)[(\[]([^\])]{0,2000})", source)
    return "".join(f"collect_ignore = [{paths}]\n" for paths in lists)


def _runs_tests(script: str) -> bool:
    return not set(script.split()).isdisjoint(RUNNERS) or " test " in f"{script} "


def _runs_anything(script: str) -> bool:
    commands = [command.split() for command in re.split(r"&&|;|\|\||\n", script)]
    return not script or any(words and words[0] not in ("echo", "true", "exit", "printf", ":") for words in commands)


def _without_new_commands(old: str, new: str) -> str:
    known, lines = old.splitlines(), new.splitlines()
    if any(_runs_tests(line) and line not in lines for line in known):
        return new
    return "\n".join(line for line in lines if line in known or not _runs_tests(line))


def _leaves_out(text: str, place: Place) -> bool:
    if text == "false":  # Cargo's `autotests`, or a target's `test`
        return True
    selections: dict[str, list[bool]] = {}
    for option, value in _settings(text):
        if option in _EXCLUDING_PATHS and _names_path(value, place, is_regex=option.endswith("patterns")):
            return True
        if option in _EXCLUDING_NAMES and _names_test(value, place):
            return True
        if _is_negated(option, value, place):
            return True
        if option == "pythonclasses" and len(place.titles) > 1:
            selections.setdefault(option, []).append(_may_select(value, place))
        if option in _SELECTING:
            selections.setdefault(option, []).append(_may_select(value, place))
    return not all(map(any, selections.values()))


def _is_negated(option: str, value: str, place: Place) -> bool:
    """As in `!**/slow.test.js`, a lookahead `(?!.*slow)` and RSpec's `--tag ~slow`."""
    if option == "tag" and value.startswith("~"):
        return value[1:] in place.marks
    if option in _SELECTING and value.startswith("?!"):
        return _names_test(value[2:], place)
    return option in _SELECTING and value.startswith("!") and _names_path(value[1:], place, is_regex=False)


def _settings(text: str) -> Iterator[tuple[str, str]]:
    """Each value with the option or key that it follows."""
    option, is_flag = "", False
    for previous, token in itertools.pairwise(["\n", *_tokens(text)]):
        word = re.sub(r"[^a-z]", "", token.lower())
        if token in ("]", ";", ">", "&&", "||", "|") or (token == "\n" and is_flag):
            option = ""
        elif token in RUNNERS and (previous == "\n" or option in ("", "-m", "commands")):
            option, is_flag = "<paths>", True
        elif token[0] in "-<" or token[-1] in "=:":
            if token not in ("<file>", "<directory>") or option != "exclude":
                is_flag = token[0] == "-"
                flag = f"-{word}" if is_flag and word in ("k", "m", "t", "run", "filter", "skip") else word
                option = option if option == "<paths>" and word in _SWITCHES else flag
        elif token == "not" and option in ("-k", "-m"):
            option = "not"
        elif option == "-m" and token in ("unittest", "coverage", "tox", "nox", "pip"):
            option = ""
        elif word and token not in _NO_VALUES:
            yield option, token


def _tokens(text: str) -> list[str]:
    lines = (line for line in text.splitlines() if not re.search(_NO_SETTING, line.strip()))
    code = "\n".join(lines).replace("<rootDir>", "").replace("\\\\", "\\").replace('\\"', '"')
    for _ in range(2):
        code = re.sub(_CHOICES, lambda glob: " ".join(glob[1] + each + glob[3] for each in glob[2].split(",")), code)
    for block in list(blocks(code, _OTHER_SETTINGS)):
        code = code.replace(block, "", 1)
    return re.findall(_TOKEN, code)


def _plain(pattern: str) -> str:
    return pattern.removeprefix("./").replace("\\", "").strip("^$").replace(".*", "*").replace("**/", "*")


def _names_path(pattern: str, place: Place, *, is_regex: bool) -> bool:
    file, _, test = pattern.partition("::")
    if test:
        return (
            place.path.endswith(file)
            and re.match(rf"{re.escape(test)}(?:$|::|\[)", "::".join(place.titles)) is not None
        )
    glob = f"*{_plain(file)}*" if is_regex else f"*/{_plain(file).strip('/')}/*"
    return fnmatch.fnmatchcase(f"/{place.path}" if is_regex else f"/{place.path}/", glob)


def _names_test(pattern: str, place: Place) -> bool:
    words = [word.strip("*") for word in _plain(pattern).split("|")]
    titles = " ".join(place.titles)
    return any(
        word and (word in place.marks or fnmatch.fnmatchcase(titles, f"*{word}*") or word in titles) for word in words
    )


def _may_select(pattern: str, place: Place) -> bool:
    """Doubt counts as yes: a variable, or a pattern with more syntax than stars."""
    if pattern.startswith(("$", "!")) or re.search(r"[|?+@]", pattern) or _names_test(pattern, place):
        return True
    return _names_path(pattern, place, is_regex=True)
