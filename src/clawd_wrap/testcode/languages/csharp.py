"""xUnit, NUnit and MSTest."""

import itertools
from collections.abc import Sequence

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Case, Definition, Evaluate, Language, by_marks, positional
from clawd_wrap.testcode.syntax import Reader, each, field_text, of_type, shape
from clawd_wrap.testcode.terms import NOTHING, Term, arguments, called, string


def _attributes(reader: Reader, node: Node) -> list[Term]:
    marks = [mark for attributes in of_type(node, "attribute_list") for mark in reader.inside(attributes)]
    return [*marks, *(option for mark in marks for option in arguments(mark) if option.kind == "pair")]


def _attribute(reader: Reader, node: Node) -> Term:
    given = [term for part in of_type(node, "attribute_argument_list") for term in reader.inside(part)]
    return Term("call", "", [reader.field(node, "name"), *given])


def _argument(reader: Reader, node: Node) -> Term:
    value, label = reader.term(node.named_children[-1]), field_text(node, "name")
    return Term("pair", "", [string(label), value]) if label else value


def _declarator(reader: Reader, node: Node) -> Term:
    target, *rest = reader.inside(node)
    value = rest[-1] if rest else NOTHING
    if value.kind == "implicit_object_creation_expression" and node.parent:
        value = _creation(reader.field(node.parent, "type"), value.parts)
    return Term("assign", "", [target, value])


def _new(reader: Reader, node: Node) -> Term:
    kind, *rest = reader.inside(node)
    return _creation(kind, rest)


def _creation(kind: Term, rest: Sequence[Term]) -> Term:
    given = (part.parts if part.kind == "argument_list" else [part] for part in rest)
    return Term("call", "", [kind, *itertools.chain.from_iterable(given)])


_RULES = {
    **each(syntax.block, "compilation_unit block declaration_list file_scoped_namespace_declaration"),
    **each(syntax.block, "local_declaration_statement field_declaration variable_declaration"),
    **each(syntax.first, "expression_statement parenthesized_expression arrow_expression_clause"),
    **each(syntax.operator, "binary_expression prefix_unary_expression"),
    **each(syntax.constant, "boolean_literal null_literal"),
    **each(syntax.number, "integer_literal real_literal"),
    **each(syntax.leave, "return_statement continue_statement break_statement"),
    **each(_argument, "argument attribute_argument"),
    **each(syntax.definition("function", "parameters", _attributes), "method_declaration lambda_expression"),
    "class_declaration": syntax.definition("group", "base_list", _attributes),
    "namespace_declaration": syntax.only("body"),
    "identifier": syntax.identifier,
    "string_literal": syntax.quoted,
    "parameter": syntax.only("name"),
    "attribute": _attribute,
    "object_creation_expression": _new,
    "member_access_expression": syntax.member("expression", "name"),
    "invocation_expression": syntax.call(),
    "variable_declarator": _declarator,
    "assignment_expression": shape("assign", "left", "right"),
    "if_statement": shape("if", "condition", "consequence", "alternative"),
    "foreach_statement": shape("for", "left", "right", "body"),
    "try_statement": syntax.holding("try"),
    "catch_clause": syntax.holding("catch"),
    "throw_statement": syntax.holding("throw"),
    "await_expression": syntax.holding("await"),
}


def _cases(definition: Definition, title: str, evaluate: Evaluate) -> list[Case] | None:
    rows = [
        arguments(evaluate(mark)) for mark in definition.marks if called(mark) in ("InlineData", "TestCase", "DataRow")
    ]
    return [positional(f"{title}({_label(definition, row)})", definition, row) for row in rows] or None


def _label(definition: Definition, row: tuple[Term, ...]) -> str:
    return ", ".join(f"{key.text}: {value.text}" for key, value in zip(definition.parameters, row, strict=False))


CSHARP = Language(
    "tree_sitter_c_sharp:language",
    _RULES,
    by_marks(tests="Fact Theory Test TestCase TestMethod DataTestMethod", setups="SetUp OneTimeSetUp TestInitialize"),
    _cases,
)
