"""Reads a runner's configuration and scripts for what they leave out."""

import configparser
import fnmatch
import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_EXCLUDING = frozenset(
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
        "excludegroup",
        "excludedgroups",
        "excludetags",
        "excludetestsmatching",
        "testignore",
        "skip",
        "grepinvert",
        "testskippattern",
    ]
)
_SELECTING = frozenset(
    [
        "testpaths",
        "pythonfiles",
        "testmatch",
        "testregex",
        "testpathpattern",
        "testpathpatterns",
        "testnamepattern",
        "roots",
        "include",
        "spec",
        "grep",
        "run",
        "filter",
        "paths",
        "k",
        "m",
        "t",
    ]
)
_RUNNERS = ("jest", "vitest", "mocha", "ava", "jasmine", "pytest", "rspec", "phpunit")
_VERBS = ("run", "watch", "related")
_MANIFEST_KEYS = ("jest", "mocha", "ava", "vitest", "test")
_NO_SETTING = r"^(?:#|//|\[|import |from |deps)|install"
_COVERAGE = r"coverage[\"']?: ?\{[^{}]{0,2000}\}"
_TOKEN = r"--?[A-Za-z][\w-]*=?|<[A-Za-z]+>|[\w-]{1,40}[\"']? ?(?:\+?=|:(?![:\w]))|[^\s\"',=\[\]{}()<>;]+|[\]\n;]"


class Place(NamedTuple):
    """What a test can be picked by."""

    path: str
    """From the suite's root."""
    titles: Sequence[str]
    marks: Sequence[str]


class Parts(NamedTuple):
    tests: dict[str, str]
    """Each setting or script that bears on tests, as text."""
    rest: object


def split(path: str, text: str) -> Parts:
    """Takes a manifest apart."""
    try:
        if path.endswith(".json"):
            return _split_json(json.loads(text or "{}"))
        if path.endswith(".toml"):
            return _split_toml(tomllib.loads(text))
        if path.endswith(".cfg"):
            return _split_ini(text)
    except (ValueError, AttributeError, configparser.Error):
        return Parts({}, text)
    lines = text.splitlines()
    about_tests = [
        line for line in lines if re.search(r"(?i)test|spec|jest|exclude", line) and not _is_dependency(line)
    ]
    return Parts({"": "\n".join(about_tests)}, [line for line in lines if line not in about_tests])


def _is_dependency(line: str) -> bool:
    return bool(re.search(r"Implementation|artifactId|PackageReference|<scope>|install", line))


def _split_json(data: dict[str, Any]) -> Parts:
    scripts = {f"scripts.{name}": str(script) for name, script in data.pop("scripts", {}).items()}
    tests = {name: script for name, script in scripts.items() if "test" in name or set(script.split()) & set(_RUNNERS)}
    settings = {key: json.dumps(data.pop(key)) for key in _MANIFEST_KEYS if key in data}
    return Parts(tests | settings, (data, {name: scripts[name] for name in scripts.keys() - tests.keys()}))


def _split_toml(data: dict[str, Any]) -> Parts:
    tests = {"pytest": data.get("tool", {}).pop("pytest", {}), "cargo": data.pop("test", [])}
    targets = {key: data.get(table, {}).pop(key, None) for table, key in (("lib", "test"), ("package", "autotests"))}
    rest = {key: value for key, value in data.items() if value}
    return Parts(
        {key: json.dumps(value, default=str) for key, value in (tests | targets).items() if value or value is False},
        rest,
    )


def _split_ini(text: str) -> Parts:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    sections = {name: dict(parser[name]) for name in parser.sections()}
    return Parts({"pytest": json.dumps(sections.pop("tool:pytest", {})).replace("\\n", " ")}, sections)


def newly_leaves_out(before: dict[str, str], after: dict[str, str], place: Place) -> bool:
    """A new script leaves nothing out, since the old ones still run the test."""
    return any(
        _leaves_out(text, place) and not _leaves_out(before.get(name, ""), place)
        for name, text in after.items()
        if name in before or not name.startswith("scripts.")
    ) or any(_runs_tests(text) and not _runs_anything(after.get(name, "x")) for name, text in before.items())


def _runs_tests(script: str) -> bool:
    return not set(script.split()).isdisjoint(_RUNNERS)


def _runs_anything(script: str) -> bool:
    commands = [command.split() for command in re.split(r"&&|;|\|\|", script)]
    return any(words and words[0] not in ("echo", "true", "exit", "printf", ":") for words in commands)


def _leaves_out(text: str, place: Place) -> bool:
    if re.search(r'"(?:autotests|test)": false|^false$', text):
        return place.path.endswith(".rs")
    selections: dict[str, list[bool]] = {}
    for option, value in _settings(text):
        if option in _EXCLUDING and _picks(value, place):
            return True
        if option in _SELECTING:
            selections.setdefault(option, []).append(_picks(value, place) or value.startswith(("$", "!")))
    return not all(map(any, selections.values()))


def _settings(text: str) -> Iterator[tuple[str, str]]:
    """Each value with the option or key that it follows."""
    option, is_flag = "", False
    for token in _tokens(text):
        word = re.sub(r"[^a-z]", "", token.lower())
        if token in ("]", ";", "&&", "||", "|") or (token == "\n" and (is_flag or option == "paths")):
            option = ""
        elif token in _RUNNERS and option in ("", "m", "commands"):
            option, is_flag = "paths", False
        elif token[0] in "-<" or token[-1] in "=:":
            is_nested = token[0] == "<" and word in ("file", "directory") and option in _EXCLUDING
            option, is_flag = option if is_nested else word, token[0] == "-"
        elif token == "not" and option in ("k", "m", "skip"):
            option = "skip"
        elif option == "m" and token in ("unittest", "coverage"):
            option = ""
        elif token not in ("\n", "and", "or", *_VERBS) and option:
            yield option, token


def _tokens(text: str) -> list[str]:
    lines = (line for line in text.splitlines() if not re.search(_NO_SETTING, line.lstrip()))
    code = "\n".join(lines).replace("<rootDir>", "").replace("\\\\", "\\").replace('\\"', '"')
    return re.findall(_TOKEN, re.sub(_COVERAGE, "", code))


def _picks(pattern: str, place: Place) -> bool:
    file, _, test = pattern.removeprefix("./").partition("::")
    whole = "::".join(place.titles)
    if test:
        return place.path.endswith(file) and (whole == test or whole.startswith((f"{test}::", f"{test}[")))
    plain = file.replace("\\", "").strip("^$")
    if (
        plain in (".", "...", "")
        or plain in place.marks
        or plain.strip("*") in f"/{place.path} {' '.join(place.titles)}"
    ):
        return True
    glob = re.sub(r"\.\*|\*\*/|[?+@]$", "*", plain.lstrip("/"))
    return "*" in glob and fnmatch.fnmatch(place.path, f"*{glob}*")
