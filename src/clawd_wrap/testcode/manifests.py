"""Takes a manifest apart into what configures the tests and the rest."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

RUNNERS = ("jest", "vitest", "mocha", "ava", "jasmine", "pytest", "rspec", "phpunit")
_MANIFEST_KEYS = ("jest", "mocha", "ava", "vitest", "test")


class Parts(NamedTuple):
    tests: dict[str, str]
    """Each setting or script that bears on tests, as text."""
    rest: object


def split(path: str, text: str) -> Parts:
    try:
        if path.endswith(".json"):
            return _split_json(json.loads(text or "{}"))
        if path.endswith(".toml"):
            return _split_toml(text)
        if path.endswith((".cfg", "tox.ini")):
            return _split_ini(text)
    except (ValueError, AttributeError):
        return Parts({}, text)
    if path.lower().endswith(("makefile", "justfile")):
        return _split_recipes(text)
    if "vite.config." in path:
        settings = next(blocks(text, "test"), "")
        return Parts({"": settings}, text.replace(settings, "").split())
    lines = text.splitlines()
    about_tests = [
        line for line in lines if re.search(r"(?i)test|spec|jest|exclude", line) and not _is_dependency(line)
    ]
    return Parts({"": "\n".join(about_tests)}, [line for line in lines if line not in about_tests])


def blocks(source: str, keys: str) -> Iterator[str]:
    """The outermost `key: {...}` of a JavaScript object that have one of these keys, given as `a|b`."""
    start, depth = 0, 0
    for token in re.finditer(rf"""\b(?:{keys})["']?: ?\{{|[{{}}]""", source):
        if token[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield source[start : token.end()]
        elif token[0] != "}" and (depth or token[0] != "{"):
            start, depth = start if depth else token.start(), depth + 1


def _split_recipes(text: str) -> Parts:
    """Each target is a script."""
    scripts: dict[str, str] = {}
    rest, target = [], ""
    for line in text.splitlines():
        if line[:1].strip():
            target = line.partition(":")[0]
        if line[:1].isspace() and not _is_dependency(line) and ("test" in target or set(line.split()) & set(RUNNERS)):
            scripts[f"scripts.{target}"] = scripts.get(f"scripts.{target}", "") + line.strip().lstrip("@-") + "\n"
        elif "test" in line.lower() and "=" in line and not line[:1].isspace():
            scripts[target] = line
        elif line.strip() and "test" not in target:
            rest.append(line)
    return Parts(scripts, rest)


def _is_dependency(line: str) -> bool:
    return bool(re.search(r"Implementation|artifactId|PackageReference|<scope>|install", line))


def _split_json(data: dict[str, Any]) -> Parts:
    scripts = {f"scripts.{name}": str(script) for name, script in data.pop("scripts", {}).items()}
    tests = {name: script for name, script in scripts.items() if "test" in name or set(script.split()) & set(RUNNERS)}
    settings = {key: json.dumps(data.pop(key)) for key in _MANIFEST_KEYS if key in data}
    return Parts(tests | settings, (data, {name: scripts[name] for name in scripts.keys() - tests.keys()}))


def _split_toml(text: str) -> Parts:
    import tomllib  # slow to load, and a manifest seldom changes

    data = tomllib.loads(text)
    tests = {"pytest": data.get("tool", {}).pop("pytest", {}), "cargo": data.pop("test", [])}
    targets = {key: data.get(table, {}).pop(key, None) for table, key in (("lib", "test"), ("package", "autotests"))}
    targets["harness"] = data.get("lib", {}).pop("harness", None)
    rest = {key: value for key, value in data.items() if value}
    return Parts(
        {key: json.dumps(value, default=str) for key, value in (tests | targets).items() if value or value is False},
        rest,
    )


def _split_ini(text: str) -> Parts:
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    sections = {name: dict(parser[name]) for name in parser.sections()}
    settings = sections.pop("tool:pytest", {}) | sections.pop("pytest", {})
    commands = {
        f"scripts.{name}": section.pop("commands") for name, section in sections.items() if "commands" in section
    }
    return Parts({"pytest": json.dumps(settings).replace("\\n", " "), **commands}, sections)
