"""RSpec, Minitest and test-unit."""

import re

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Definition, Language, Role
from clawd_wrap.testcode.syntax import Reader, each, shape, text
from clawd_wrap.testcode.terms import NOTHING, Term, arguments, called, listed, name, negation, string

_ROLES: dict[str, Role] = {
    **dict.fromkeys(["it", "specify", "example", "scenario", "test", "xit", "xspecify", "fit"], "test"),
    **dict.fromkeys(["describe", "context", "feature", "xdescribe", "xcontext", "fdescribe", "fcontext"], "group"),
    **dict.fromkeys(["before", "after", "setup", "teardown"], "setup"),
    **dict.fromkeys(["let", "let!", "subject"], "fixture"),
}
_BARE_CALLS = ("skip", "pending", "omit", "flunk")


def _call(reader: Reader, node: Node) -> Term:
    parts = syntax.method_call("receiver", "method")(reader, node).parts
    blocks = reader.terms(node.children_by_field_name("block"))
    if parts[0].text in ("shared_examples", "shared_examples_for") and blocks:
        return blocks[0].parts[1]  # as if they were written where they are included
    return Term("call", "", [*parts, *(map(_taking_rows, blocks) if parts[0].text == "each" else blocks)])


def _taking_rows(block: Term) -> Term:
    """Several parameters take an item apart."""
    parameters, *rest = block.parts
    return Term("function", "", [listed([parameters]), *rest]) if parameters.parts[1:] else block


def _identifier(reader: Reader, node: Node) -> Term:
    if text(node) == "is_expected":
        return Term("call", "", [name("expect"), name("subject")])
    return Term("call", "", [name(text(node))]) if text(node) in _BARE_CALLS else name(text(node))


def _body(reader: Reader, node: Node) -> Term:
    rescues = syntax.of_type(node, "rescue")
    if not rescues:
        return syntax.block(reader, node)
    tried = reader.terms(child for child in node.named_children if child.type != "rescue")
    return Term("try", "", [Term("block", "", tried), *reader.terms(rescues)])


def _rescue_modifier(reader: Reader, node: Node) -> Term:
    return Term("try", "", [reader.field(node, "body"), Term("catch", "", [reader.field(node, "handler")])])


def _branch(reader: Reader, node: Node) -> Term:
    condition = reader.field(node, "condition")
    then = reader.field(node, "body" if node.type.endswith("modifier") else "consequence")
    condition = negation(condition) if node.type.startswith("unless") else condition
    return Term("if", "", [condition, then, reader.field(node, "alternative")])


_RULES = {
    **each(syntax.block, "program block_body then else"),
    **each(_body, "body_statement begin"),
    **each(syntax.first, "parenthesized_statements superclass argument_list"),
    **each(syntax.identifier, "constant instance_variable self"),
    **each(syntax.items, "array hash"),
    **each(syntax.operator, "binary unary"),
    **each(syntax.constant, "true false nil"),
    **each(syntax.number, "integer float"),
    **each(syntax.leave, "return next break"),
    **each(lambda _, node: string(text(node).lstrip(":")), "simple_symbol hash_key_symbol"),
    **each(syntax.definition("function", "parameters"), "method singleton_method block do_block"),
    **each(syntax.definition("group", "superclass"), "class module"),
    **each(_branch, "if elsif unless if_modifier unless_modifier conditional"),
    "identifier": _identifier,
    "string": syntax.quoted,
    "pair": syntax.pair("key", "value"),
    "scope_resolution": syntax.member("scope", "name"),
    "call": _call,
    "assignment": shape("assign", "left", "right"),
    "rescue": syntax.holding("catch"),
    "rescue_modifier": _rescue_modifier,
}


def _define(term: Term) -> Definition | None:
    if term.kind == "group":
        return Definition.of("group", term)
    if term.kind == "function":
        role: Role | None = "setup" if term.text == "setup" else "test" if term.text.startswith("test_") else None
        return Definition.of(role, term) if role else None
    if term.kind != "call" or called(term) not in _ROLES:
        return None
    given = list(arguments(term))
    block = given.pop() if given and given[-1].kind == "function" else None
    marks = [name(called(term)), *(name(tag.text) if tag.kind == "string" else tag for tag in given[1:])]
    title = given[0] if given else string("subject" if called(term) == "subject" else "")
    if block is None:
        return Definition(_ROLES[called(term)], title, (), NOTHING, (name("todo"),))
    role, body = _ROLES[called(term)], block.parts[1]
    return Definition(role, title, (), _returning(body) if role == "fixture" else body, tuple(marks))


def _returning(body: Term) -> Term:
    """A block's value is that of its last statement."""
    *rest, last = syntax.statements(body) or [NOTHING]
    return Term("block", "", [*rest, Term("exit", "return", [last])])


RUBY = Language(
    "tree_sitter_ruby:language",
    _RULES,
    _define,
    is_collected=lambda path: bool(re.search(r"_(?:spec|test)\.rb$|(?:^|/)test_[^/]*$", path)),
)
