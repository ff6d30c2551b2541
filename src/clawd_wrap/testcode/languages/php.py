"""PHPUnit and Pest."""

import itertools
import re

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Case, Definition, Evaluate, Language, positional
from clawd_wrap.testcode.syntax import Reader, each, of_type, shape, text
from clawd_wrap.testcode.terms import Term, arguments, called, chain, name, string


def _attributes(reader: Reader, node: Node) -> list[Term]:
    """Also those that are written as tags in a comment."""
    groups = (group for attributes in of_type(node, "attribute_list") for group in attributes.named_children)
    marks = [mark for group in groups for mark in reader.inside(group)]
    before = node.prev_named_sibling
    words = text(before).split() if before and before.type == "comment" else []
    tags = {word: following for word, following in itertools.pairwise(words) if word.startswith("@")}
    if "@dataProvider" in tags:
        marks.append(Term("call", "", [name("DataProvider"), string(tags["@dataProvider"])]))
    if any(text(modifier) != "public" for modifier in of_type(node, "visibility_modifier")):
        marks.append(name("skip"))
    return [*marks, name("Test")] if "@test" in tags else marks


def _attribute(reader: Reader, node: Node) -> Term:
    title = text(node.named_children[0]).rpartition("\\")[2]
    return Term("call", "", [name(title), *reader.inside(node.child_by_field_name("parameters"))])


def _class_constant(reader: Reader, node: Node) -> Term:
    return Term("member", text(node.named_children[-1]), [syntax.first(reader, node)])


def _new(reader: Reader, node: Node) -> Term:
    given = [term for part in of_type(node, "arguments") for term in reader.inside(part)]
    return Term("call", "", [syntax.first(reader, node), *given])


def _element(reader: Reader, node: Node) -> Term:
    parts = reader.inside(node)
    return Term("pair", "", parts) if len(parts) == 2 else parts[0]


_RULES = {
    **each(syntax.block, "program compound_statement const_declaration declaration_list namespace_definition"),
    **each(syntax.first, "expression_statement parenthesized_expression argument else_clause"),
    **each(syntax.identifier, "name variable_name relative_scope"),
    **each(syntax.operator, "binary_expression unary_op_expression"),
    **each(syntax.constant, "boolean null"),
    **each(syntax.number, "integer float"),
    **each(syntax.quoted, "string encapsed_string"),
    **each(syntax.leave, "return_statement continue_statement break_statement"),
    **each(
        syntax.definition("function", "parameters", _attributes),
        "method_declaration function_definition anonymous_function arrow_function",
    ),
    "class_declaration": syntax.definition("group", "base_clause", _attributes),
    "attribute": _attribute,
    "const_element": syntax.holding("assign"),
    "class_constant_access_expression": _class_constant,
    "object_creation_expression": _new,
    "simple_parameter": syntax.only("name"),
    "array_creation_expression": syntax.items,
    "array_element_initializer": _element,
    "member_access_expression": syntax.member("object", "name"),
    "function_call_expression": syntax.call(),
    "member_call_expression": syntax.method_call("object", "name"),
    "scoped_call_expression": syntax.method_call("scope", "name"),
    "assignment_expression": shape("assign", "left", "right"),
    "if_statement": shape("if", "condition", "body", "alternative"),
    "try_statement": syntax.holding("try"),
    "catch_clause": syntax.holding("catch"),
    "throw_expression": syntax.holding("throw"),
}


def _define(term: Term) -> Definition | None:
    if term.kind == "group":
        return Definition.of("group", term)
    if term.kind != "function":
        return _pest(term) if term.kind == "call" and chain(term)[0] in ("it", "test") else None
    if term.text.startswith("test") or "Test" in map(called, term.parts[2].parts):
        return Definition.of("test", term)
    return Definition.of("setup", term) if term.text == "setUp" else None


def _pest(term: Term) -> Definition | None:
    marks = []
    while term.kind == "call" and term.parts[0].kind == "member":
        marks.append(name(called(term)))
        term = term.parts[0].parts[0]
    match arguments(term):
        case [title, Term(kind="function", parts=[parameters, body, _])]:
            title = string(f"it {title.text}") if called(term) == "it" else title
            return Definition("test", title, parameters.parts, body, tuple(marks))
    return None


def _cases(definition: Definition, title: str, evaluate: Evaluate) -> list[Case] | None:
    provider = next((mark for mark in definition.marks if called(mark) == "DataProvider" and arguments(mark)), None)
    if provider is None or (rows := evaluate(Term("call", "", [name(provider.parts[1].text)]))).kind != "list":
        return None
    labelled = (row.parts if row.kind == "pair" else (string(f"#{n}"), row) for n, row in enumerate(rows.parts))
    return [positional(f"{title} with data set {label.text}", definition, row.parts) for label, row in labelled]


PHP = Language(
    "tree_sitter_php:language_php",
    _RULES,
    _define,
    _cases,
    is_collected=lambda path: bool(re.search(r"Test\.php$", path)),
)
