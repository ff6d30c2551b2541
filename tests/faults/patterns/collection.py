"""Every pattern, with the way in which it is used."""

import ast
import functools
import json
import re
from pathlib import Path
from typing import NamedTuple

from clawd_wrap.logs.ci.dialect import Dialect
from clawd_wrap.registry.plugins import installed
from clawd_wrap.render.characters import validation
from clawd_wrap.sdk.reader import LauncherReader
from clawd_wrap.sdk.rules import each, marked_rules
from tests.faults.patterns.source import is_known, name_of, sources

METHODS = {"match": "match", "fullmatch": "fullmatch", "search": "search"}
METHODS |= dict.fromkeys(("findall", "finditer", "split", "sub", "subn"), "findall")


class Use(NamedTuple):
    pattern: re.Pattern
    method: str


def sites(source):
    """The calls that give `re` a pattern."""
    return [call for name in (*METHODS, "compile") for call in source.calls(name) if _function_of_re(call.func)]


@functools.cache
def uses_at(source, call):
    """Empty if a pattern that reaches the call cannot be worked out."""
    if not all(map(is_known, texts := source.values(call.args[0]))):
        return set()
    function = call.func.attr
    flags = [node for node in ast.walk(call) if _function_of_re(node).isupper()]
    flags = sum({getattr(re, flag.attr) for flag in flags})
    patterns = [re.compile(text, flags) for text in texts]
    if function != "compile":
        return {Use(pattern, METHODS[function]) for pattern in patterns}
    unnamed = [pattern for pattern in patterns if pattern not in {use.pattern for use in named(source)}]
    uses = {Use(pattern, method) for pattern in unnamed for method in _methods_on(source, call)}
    return uses | {use for use in named(source) if use.pattern in patterns}


@functools.cache
def named(source):
    """The patterns that a module compiles as it is imported."""
    compiled = {name: value for name, value in source.names.items() if _compiled_in(value)}
    return {
        Use(pattern, method)
        for name, value in compiled.items()
        for pattern in _compiled_in(value)
        for method in _methods_of_name(source, name)
    }


def declared():
    """The patterns that are data, by module."""
    schema = Path(validation.__file__).with_name("character.schema.json").read_text()
    for text in re.findall(r'"pattern": (".*")', schema):
        yield validation.__name__, Use(re.compile(json.loads(text)), "search")
    for kind in installed().readers():
        layout = (kind.prefix, kind.heading, kind.margin) if issubclass(kind, LauncherReader) else ()
        yield from _by_line(kind, *(rule.pattern for rule in kind.rules()), *each(kind.wake), kind.routine, *layout)
    for kind in Dialect.__subclasses__():
        yield from _by_line(kind, *(rule.pattern for rule in marked_rules(kind)), *kind.signs)


@functools.cache
def uses_by_module():
    found = {
        source.name: named(source).union(*(uses_at(source, call) for call in sites(source))) for source in sources()
    }
    for module, use in declared():
        found.setdefault(module, set()).add(use)
    return {module: uses for module, uses in found.items() if uses}


def _by_line(kind, *patterns):
    """They are tried at the start of each line in a block."""
    return [(kind.__module__, Use(re.compile(f"\n(?:{one})", re.M), "findall")) for one in filter(None, patterns)]


def _function_of_re(node):
    is_of_re = isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "re"
    return node.attr if is_of_re else ""


def _compiled_in(value):
    if isinstance(value, dict | list | tuple) and len(value) < 100:
        return [one for item in (value.values() if isinstance(value, dict) else value) for one in _compiled_in(item)]
    return [value] if isinstance(value, re.Pattern) else []


def _methods_on(source, node):
    """A pattern that is handed on is taken to be tried at every position, which is the harshest use."""
    parent = source.parents[node]
    if isinstance(parent, ast.Subscript):
        return _methods_on(source, parent)
    if isinstance(parent, ast.Attribute):
        return {METHODS[parent.attr]} if parent.attr in METHODS else set()
    if isinstance(parent, ast.Tuple) and isinstance(assignment := source.parents[parent], ast.Assign):
        targets = getattr(assignment.targets[0], "elts", None)
        return _methods_of_target(source, targets[parent.elts.index(node)]) if targets else {"findall"}
    if isinstance(parent, ast.Assign) and isinstance(node, ast.Call):
        return _methods_of_target(source, parent.targets[0])
    return {"findall"}


def _methods_of_target(source, target):
    if not (isinstance(target, ast.Name) and (function := source.function_of(target))):
        return _methods_of_name(source, name_of(target))
    loads = [node for node in source.loads[target.id] if function in source.around(node)]
    return {method for node in loads for method in _methods_on(source, node)}


def _methods_of_name(home, name):
    users = dict.fromkeys([home, *sources()]) if name.isupper() and not name.startswith("_") else [home]
    found = {method for source in users for node in source.loads[name] for method in _methods_on(source, node)}
    return found or {"findall"}
