"""Works out from the source what an expression can be, without running the function that it is in."""

import ast
import functools
import importlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import clawd_runners
import clawd_wrap


class Unknown(str):
    """Stands for what is known only at run time, such as a test's name. So do its attributes and items."""

    def __getattr__(self, name):
        return self

    def __getitem__(self, key):
        return self

    def __call__(self, *arguments):
        return self


UNKNOWN = Unknown("name")
_IN_BYTES = {"re": SimpleNamespace(escape=lambda _: UNKNOWN.encode())}


def is_known(value):
    return type(value) in (str, bytes)


class Source:
    def __init__(self, name, text, names):
        self.name, self.names = name, names
        self.nodes = list(ast.walk(ast.parse(text)))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.loads = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                self.loads[name_of(node)].append(node)

    def calls(self, name):
        return [self.parents[node] for node in self.loads[name] if getattr(self.parents[node], "func", None) is node]

    def around(self, node):
        while node := self.parents.get(node):
            yield node

    def function_of(self, node):
        return next((outer for outer in self.around(node) if isinstance(outer, ast.FunctionDef | ast.Lambda)), None)

    def values(self, node, depth=0):
        if depth > 6:
            return [UNKNOWN]
        used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        local = {name: found for name in used if (found := _distinct(self._bound(name, node, depth + 1)))}
        ways = (dict(zip(local, way, strict=True)) for way in itertools.product(*local.values()))
        code = compile(ast.Expression(node), self.name, "eval")
        in_bytes = any(isinstance(getattr(part, "value", None), bytes) for part in ast.walk(node))
        return [self._evaluated(code, way | (_IN_BYTES if in_bytes else {})) for way in ways]

    def _evaluated(self, code, local):
        try:
            value = eval(code, self.names | local)
            return list(value) if isinstance(value, Iterator) else value
        except Exception:
            return UNKNOWN

    def _bound(self, name, node, depth):
        """What a local name is given: by an assignment, a loop or the function's callers."""
        function = self.function_of(node)
        scope = function or [node, *self.around(node)][-2]
        stores = [one for one in ast.walk(scope) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)]
        stores = [one for one in stores if one.id == name and one not in ast.walk(node)]
        found = [value for store in stores for value in self._stored(store, depth)]
        parameters = [one.arg for one in ast.walk(function.args) if isinstance(one, ast.arg)] if function else []
        if name in parameters:
            found += self._passed(function, name, parameters.index(name), depth) or [UNKNOWN]
        return found or [UNKNOWN] * bool(stores)

    def _stored(self, target, depth):
        parent = self.parents[target]
        if isinstance(parent, ast.Tuple):
            at, whole = parent.elts.index(target), getattr(self.parents[parent], "value", None)
            if isinstance(whole, ast.Tuple):
                return self.values(whole.elts[at], depth)
            return [item for value in self._stored(parent, depth) for item in _items(value)[at : at + 1]]
        if isinstance(parent, ast.For | ast.comprehension):
            return [item for value in self.values(parent.iter, depth) for item in _items(value)]
        values = self.values(parent.value, depth) if getattr(parent, "value", None) else []
        return [UNKNOWN if value is None else value for value in values]

    def _passed(self, function, name, at, depth):
        if not (called := self.names.get(getattr(function, "name", ""))) or function.args.vararg:
            return []
        return [
            value
            for source in ([self] if function.name.startswith("_") else dict.fromkeys([self, *sources()]))
            if source.names.get(function.name) is called
            for call in source.calls(function.name)
            for given in [*call.args[at : at + 1], *(word.value for word in call.keywords if word.arg == name)]
            if not isinstance(given, ast.Starred)
            for value in source.values(given, depth)
        ]


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _distinct(values):
    return list({(type(value), repr(value)): value for value in values}.values())


def _items(value):
    if isinstance(value, Unknown):
        return [UNKNOWN] * 3
    return list(value) if hasattr(value, "__iter__") else []


def files():
    for package in (clawd_runners, clawd_wrap):
        root = Path(package.__file__).parent
        for path in sorted(root.rglob("*.py")):
            if "demo/suite" not in path.as_posix():
                yield ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__"), path


@functools.cache
def sources():
    return [Source(name, path.read_text(), vars(importlib.import_module(name))) for name, path in files()]
