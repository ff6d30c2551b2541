"""Turns a tree-sitter tree into terms, by a table of rules that each language gives."""

import functools
import importlib
import re
from collections.abc import Callable, Iterable, Mapping

import tree_sitter
from tree_sitter import Node

from clawd_wrap.testcode.terms import FALSE, NOTHING, NULL, TRUE, Term, listed, operation, string

Rule = Callable[["Reader", Node], Term]
_PUNCTUATION = frozenset(["(", ")", "[", "]", "{", "}", ",", ";", ":", "end", "do", "then"])
_CONSTANTS = {"true": TRUE, "false": FALSE, "none": NULL, "null": NULL, "nil": NULL}
_ESCAPE = r"""\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[ntr\n\\'"`])"""
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_QUOTES = ("string_start", "string_end")


@functools.cache
def parser(grammar: str) -> tree_sitter.Parser:
    """For a grammar given as `module:function`."""
    module, _, function = grammar.partition(":")
    return tree_sitter.Parser(tree_sitter.Language(getattr(importlib.import_module(module), function)()))


class Reader:
    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self._rules = rules

    def term(self, node: Node | None) -> Term:
        if node is None:
            return NOTHING
        term = self._rules.get(node.type, _unknown)(self, node)
        if not term.line and term.kind not in ("nothing", "constant"):
            term.line, term.end = node.start_point[0] + 1, node.end_point[0] + 1
        return term

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def terms(self, nodes: Iterable[Node]) -> list[Term]:
        return [term for node in nodes if (term := self.term(node)) is not NOTHING]

    def inside(self, node: Node | None) -> list[Term]:
        return self.terms(node.named_children) if node else []


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def field_text(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def of_type(node: Node, *types: str) -> list[Node]:
    return [child for child in node.named_children if child.type in types]


def each(rule: Rule, types: str) -> dict[str, Rule]:
    return dict.fromkeys(types.split(), rule)


def _tokens(node: Node) -> str:
    return " ".join(child.type for child in node.children if not child.is_named and child.type not in _PUNCTUATION)


def _unknown(reader: Reader, node: Node) -> Term:
    if "comment" in node.type:
        return NOTHING
    return Term(node.type, _tokens(node) if node.child_count else text(node), reader.inside(node))


def ignored(reader: Reader, node: Node) -> Term:
    return NOTHING


def identifier(reader: Reader, node: Node) -> Term:
    return Term("name", text(node).lstrip("$"))


def constant(reader: Reader, node: Node) -> Term:
    return _CONSTANTS[text(node).lower()]


def number(reader: Reader, node: Node) -> Term:
    digits = text(node).replace("_", "").lower()
    if re.fullmatch(r"0x[\da-f]{1,32}|0o[0-7]{1,32}|0b[01]{1,64}", digits):
        return Term("number", str(int(digits, 0)))
    digits = digits if digits.startswith("0x") else digits.rstrip("lfdmu")  # the suffix gives only the type
    if "." in digits and "e" not in digits:
        digits = digits.rstrip("0").rstrip(".")
    return Term("number", "0" + digits if digits[:1] in ("", ".") else digits)


def quoted(reader: Reader, node: Node) -> Term:
    pieces = [_piece(reader, child) for child in node.named_children if child.type not in _QUOTES]
    return template(pieces)


def _piece(reader: Reader, node: Node) -> Term:
    if node.type.endswith(("content", "fragment", "escape_sequence")):
        written = text(node).replace("\r\n", "\n")
        has_escapes = node.child_count or node.type == "escape_sequence"  # unlike a raw string
        return string(re.sub(_ESCAPE, _unescaped, written) if has_escapes else written)
    return first(reader, node) if node.type in ("interpolation", "template_substitution") else reader.term(node)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[1:] else _ESCAPED.get(code, code)


def template(pieces: list[Term]) -> Term:
    if all(piece.kind in ("string", "number") for piece in pieces):
        return string("".join(piece.text for piece in pieces))
    return Term("template", "", pieces)


def first(reader: Reader, node: Node) -> Term:
    """For a node that only wraps another, as parentheses do."""
    return next((term for child in node.named_children if (term := reader.term(child)) is not NOTHING), NOTHING)


def items(reader: Reader, node: Node) -> Term:
    return listed(reader.inside(node))


def operator(reader: Reader, node: Node) -> Term:
    return operation(_tokens(node), *reader.inside(node))


def block(reader: Reader, node: Node) -> Term:
    term = Term("block", "", lambda: reader.inside(node))
    term.source = node.text
    return term


def leave(reader: Reader, node: Node) -> Term:
    return Term("exit", node.type.partition("_")[0], [first(reader, node)])


def only(field: str) -> Rule:
    return lambda reader, node: reader.field(node, field)


def holding(kind: str) -> Rule:
    return lambda reader, node: Term(kind, "", reader.inside(node))


def shape(kind: str, *fields: str) -> Rule:
    return lambda reader, node: Term(kind, "", [reader.field(node, field) for field in fields])


def member(owner: str, attribute: str) -> Rule:
    return lambda reader, node: Term("member", field_text(node, attribute), [reader.field(node, owner)])


def call(callee: str = "function", given: str = "arguments") -> Rule:
    return lambda reader, node: Term(
        "call", "", [reader.field(node, callee), *reader.inside(node.child_by_field_name(given))]
    )


def method_call(owner: str, method: str) -> Rule:
    """For grammars in which the object, if there is one, is a field of the call."""

    def rule(reader: Reader, node: Node) -> Term:
        receiver, title = reader.field(node, owner), field_text(node, method)
        callee = Term("name", title) if receiver is NOTHING else Term("member", title, [receiver])
        return Term("call", "", [callee, *reader.inside(node.child_by_field_name("arguments"))])

    return rule


def pair(key: str, value: str) -> Rule:
    """A key is the same with quotes and without."""

    def rule(reader: Reader, node: Node) -> Term:
        label = reader.field(node, key)
        return Term("pair", "", [string(label.text) if label.kind == "name" else label, reader.field(node, value)])

    return rule


def shorthand(reader: Reader, node: Node) -> Term:
    """A field that has the name of its value."""
    return Term("pair", "", [string(text(node)), Term("name", text(node))])


def definition(kind: str, heading: str, marks: Callable[[Reader, Node], list[Term]] = lambda *_: []) -> Rule:
    """A function with its parameters as the heading, or a group with its bases."""

    def rule(reader: Reader, node: Node) -> Term:
        head = node.child_by_field_name(heading) or next(iter(of_type(node, heading)), None)
        parts = [listed(reader.inside(head)), reader.field(node, "body"), listed(marks(reader, node))]
        return Term(kind, field_text(node, "name"), parts)

    return rule


def statements(body: Term) -> list[Term]:
    """Those of a body, without the blocks that only wrap them."""
    if body.kind != "block":
        return [] if body is NOTHING else [body]
    return [statement for part in body.parts for statement in statements(part)]
