"""JUnit and TestNG."""

import re

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Case, Definition, Evaluate, Language, by_marks, positional
from clawd_wrap.testcode.syntax import Reader, each, of_type, shape
from clawd_wrap.testcode.terms import Term, arguments, called, name, string, walk


def _annotations(reader: Reader, node: Node) -> list[Term]:
    marks = [mark for modifiers in of_type(node, "modifiers") for mark in reader.inside(modifiers)]
    if any(child.type == "private" for modifiers in of_type(node, "modifiers") for child in modifiers.children):
        return [mark for mark in marks if not called(mark).endswith("Test")]
    return [*marks, *(option for mark in marks for option in arguments(mark) if option.kind == "pair")]


_RULES = {
    **each(syntax.block, "program block class_body"),
    **each(syntax.first, "expression_statement parenthesized_expression"),
    **each(syntax.identifier, "identifier type_identifier this"),
    **each(syntax.items, "array_initializer element_value_array_initializer"),
    **each(syntax.operator, "binary_expression unary_expression"),
    **each(syntax.constant, "true false null_literal"),
    **each(syntax.number, "decimal_integer_literal decimal_floating_point_literal"),
    **each(syntax.leave, "return_statement continue_statement break_statement"),
    **each(syntax.call("name"), "annotation marker_annotation"),
    **each(syntax.definition("function", "parameters", _annotations), "method_declaration lambda_expression"),
    **each(
        lambda reader, node: Term("block", "", reader.terms(node.children_by_field_name("declarator"))),
        "field_declaration local_variable_declaration",
    ),
    "class_declaration": syntax.definition("group", "superclass", _annotations),
    "string_literal": syntax.quoted,
    "formal_parameter": syntax.only("name"),
    "element_value_pair": syntax.pair("key", "value"),
    "field_access": syntax.member("object", "field"),
    "scoped_identifier": syntax.member("scope", "name"),
    "method_invocation": syntax.method_call("object", "name"),
    "object_creation_expression": syntax.call("type"),
    "variable_declarator": shape("assign", "name", "value"),
    "assignment_expression": shape("assign", "left", "right"),
    "assert_statement": lambda reader, node: Term("call", "", [name("assert"), syntax.first(reader, node)]),
    "if_statement": shape("if", "condition", "consequence", "alternative"),
    "enhanced_for_statement": shape("for", "name", "value", "body"),
    "try_statement": syntax.holding("try"),
    "catch_clause": syntax.holding("catch"),
    "throw_statement": syntax.holding("throw"),
}


def _cases(definition: Definition, title: str, evaluate: Evaluate) -> list[Case] | None:
    rows: list[list[Term]] = []
    for mark in definition.marks:
        lists = [part for part in walk(mark) if part.kind == "list"]
        if called(mark) == "ValueSource" and lists:
            rows += ([value] for value in lists[0].parts)
        elif called(mark) == "CsvSource" and lists:
            rows += ([_cell(cell.strip()) for cell in row.text.split(",")] for row in lists[0].parts)
    return [positional(f"{title}[{number}]", definition, row) for number, row in enumerate(rows, 1)] or None


def _cell(value: str) -> Term:
    return Term("number", value) if value.lstrip("-").replace(".", "", 1).isdigit() else string(value.strip("'"))


JAVA = Language(
    "tree_sitter_java:language",
    _RULES,
    by_marks(
        tests="Test ParameterizedTest RepeatedTest", setups="Before BeforeEach BeforeAll BeforeClass BeforeMethod"
    ),
    _cases,
    is_collected=lambda path: bool(re.search(r"(?:Tests?|TestCase|IT)\.java$|(?:^|/)Test[^/]*$", path)),
)
