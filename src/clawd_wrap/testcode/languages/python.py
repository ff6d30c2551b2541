"""pytest and unittest."""

import itertools
import posixpath
import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Case, Definition, Evaluate, Language
from clawd_wrap.testcode.paths import folders
from clawd_wrap.testcode.syntax import Reader, each, field_text, of_type, shape, text
from clawd_wrap.testcode.terms import (
    LITERALS,
    NOTHING,
    TRUE,
    Term,
    arguments,
    called,
    listed,
    lookup,
    name,
    operation,
    rows_of,
    string,
    walk,
)

_SETUPS = frozenset(
    [
        "setUp",
        "asyncSetUp",
        "setUpClass",
        "setUpModule",
        "setUpTestData",
        "tearDown",
        "setup_method",
        "setup_class",
        "setup_function",
        "setup_module",
        "teardown_method",
    ]
)
_CONSTANT_IDS = {"true": "True", "false": "False", "null": "None"}
_MOST_CASES = 5000


def _statement(reader: Reader, node: Node) -> Term:
    term = syntax.first(reader, node)
    return NOTHING if term.kind == "string" else term


def _decorators(reader: Reader, node: Node) -> list[Term]:
    parent = node.parent
    return reader.terms(of_type(parent, "decorator")) if parent and parent.type == "decorated_definition" else []


def _if(reader: Reader, node: Node) -> Term:
    otherwise = NOTHING
    for clause in reversed(node.children_by_field_name("alternative")):
        if clause.type == "else_clause":
            otherwise = reader.field(clause, "body")
        else:
            otherwise = Term(
                "if", "", [reader.field(clause, "condition"), reader.field(clause, "consequence"), otherwise]
            )
            otherwise.line, otherwise.end = clause.start_point[0] + 1, node.end_point[0] + 1
    return Term("if", "", [reader.field(node, "condition"), reader.field(node, "consequence"), otherwise])


def _conditional(reader: Reader, node: Node) -> Term:
    then, condition, otherwise = reader.inside(node)
    return Term("if", "", [condition, then, otherwise])


def _comparison(reader: Reader, node: Node) -> Term:
    """`a < b < c` is two of them."""
    signs = [" ".join(text(sign).split()) for sign in node.children_by_field_name("operators")]
    sides = itertools.pairwise(reader.inside(node))
    parts = [operation(sign, *pair) for sign, pair in zip(signs, sides, strict=False)]
    return parts[0] if len(parts) == 1 else operation("and", *parts)


def _comprehension(reader: Reader, node: Node) -> Term:
    """As a function of its variables, whose names then do not matter."""
    targets = [reader.field(clause, "left") for clause in of_type(node, "for_in_clause")]
    body = Term("exit", "return", [listed(reader.inside(node))])
    return Term("call", "", [name("<each>"), Term("function", "", [listed(targets), body, listed(())])])


def _call(reader: Reader, node: Node) -> Term:
    given = node.child_by_field_name("arguments")
    is_bare = given is not None and given.type == "generator_expression"
    return shape("call", "function", "arguments")(reader, node) if is_bare else syntax.call()(reader, node)


def _imports(reader: Reader, node: Node) -> Term:
    module, found = field_text(node, "module_name"), []
    for item in node.children_by_field_name("name"):
        original = field_text(item, "name") or text(item)
        local = field_text(item, "alias") or original.partition(".")[0]
        found.append(Term("import", local, [string(module or original), string(original if module else "")]))
    if of_type(node, "wildcard_import"):
        found.append(Term("import", "*", [string(module), string("")]))
    return Term("block", "", found)


_RULES = {
    **each(syntax.block, "module block"),
    **each(syntax.first, "parenthesized_expression decorator as_pattern_target with_item typed_parameter"),
    **each(syntax.items, "list tuple set dictionary pattern_list tuple_pattern expression_list with_clause"),
    **each(syntax.operator, "boolean_operator binary_operator unary_operator not_operator"),
    **each(syntax.constant, "true false none"),
    **each(syntax.number, "integer float"),
    **each(syntax.leave, "return_statement continue_statement break_statement"),
    **each(syntax.ignored, "pass_statement line_continuation"),
    **each(_comprehension, "generator_expression list_comprehension set_comprehension dictionary_comprehension"),
    **each(_imports, "import_statement import_from_statement"),
    **each(shape("assign", "name", "value"), "default_parameter typed_default_parameter"),
    **each(syntax.definition("function", "parameters", _decorators), "function_definition lambda"),
    "class_definition": syntax.definition("group", "superclasses", _decorators),
    "decorated_definition": syntax.only("definition"),
    "expression_statement": _statement,
    "identifier": syntax.identifier,
    "string": syntax.quoted,
    "concatenated_string": lambda reader, node: syntax.template(reader.inside(node)),
    "attribute": syntax.member("object", "attribute"),
    "subscript": shape("index", "value", "subscript"),
    "call": _call,
    "comparison_operator": _comparison,
    "keyword_argument": syntax.pair("name", "value"),
    "pair": shape("pair", "key", "value"),
    "assignment": shape("assign", "left", "right"),
    "as_pattern": lambda reader, node: Term("assign", "", [reader.field(node, "alias"), syntax.first(reader, node)]),
    "assert_statement": lambda reader, node: Term("call", "", [name("assert"), syntax.first(reader, node)]),
    "if_statement": _if,
    "conditional_expression": _conditional,
    "for_statement": shape("for", "left", "right", "body"),
    "with_statement": lambda reader, node: Term("with", "", [syntax.first(reader, node), reader.field(node, "body")]),
    "try_statement": syntax.holding("try"),
    "except_clause": syntax.holding("catch"),
    "raise_statement": syntax.holding("throw"),
    "yield": lambda reader, node: Term("exit", "yield", [syntax.first(reader, node)]),
    "await": syntax.holding("await"),
}


def _define(term: Term) -> Definition | None:
    if term.kind == "group":
        return Definition.of("group", term) if _may_hold_tests(term) else None
    if term.kind != "function":
        return None
    for mark in term.parts[2].parts:
        if called(mark) == "fixture":
            return Definition.of("setup" if lookup(arguments(mark), "autouse") == TRUE else "fixture", term)
    if term.text in _SETUPS:
        return Definition.of("setup", term)
    return Definition.of("test", term) if term.text.startswith("test") else None


def _may_hold_tests(group: Term) -> bool:
    """pytest takes no class with a constructor, unless it is unittest's."""
    if any(base != name("object") for base in group.parts[0].parts):
        return True
    return group.text.startswith("Test") and all(term.text != "__init__" for term in syntax.statements(group.parts[1]))


def _cases(definition: Definition, title: str, evaluate: Evaluate) -> list[Case] | None:
    marks = [mark for mark in reversed(definition.marks) if called(mark) == "parametrize"]
    tables = [_table(arguments(evaluate(mark))) for mark in marks if definition.role == "test"]
    if not tables or None in tables:
        return None
    combinations = itertools.product(*(table or [] for table in tables))
    cases = [_combined(title, rows) for rows in itertools.islice(combinations, _MOST_CASES + 1)]
    return cases if len(cases) <= _MOST_CASES else None


def _combined(title: str, rows: tuple[Case, ...]) -> Case:
    values = tuple(value for row in rows for value in row.values)
    return Case(f"{title}[{'-'.join(row.title for row in rows)}]", values, tuple(m for row in rows for m in row.marks))


def _table(given: tuple[Term, ...]) -> list[Case] | None:
    if len(given) < 2 or (table := rows_of(given[1])) is None:
        return None
    names = [part.text for part in given[0].parts] or given[0].text.replace(",", " ").split()
    rows = [_row(names, row, number) for number, row in enumerate(table)]
    ids = lookup(given, "ids") or NOTHING
    if ids.kind == "list" and len(ids.parts) == len(rows):
        return [row._replace(title=label.text) for row, label in zip(rows, ids.parts, strict=True)]
    return rows


def _row(names: list[str], row: Term, number: int) -> Case:
    options = arguments(row) if called(row) == "param" else ()
    values = [value for value in options if value.kind != "pair"] or (row.parts if len(names) > 1 else [row])
    pairs = tuple(zip(map(name, names), values, strict=False))
    label = lookup(options, "id") or string("-".join(_id(value, f"{key.text}{number}") for key, value in pairs))
    marks = lookup(options, "marks") or listed(())
    return Case(label.text, pairs, marks.parts if marks.kind == "list" else (marks,))


def _id(value: Term, otherwise: str) -> str:
    if value.kind == "constant":
        return _CONSTANT_IDS[value.text]
    return value.text.encode("unicode_escape").decode() if value.kind in LITERALS else otherwise


def _is_collected(path: str) -> bool:
    return bool(re.search(r"(?:^|/)test[^/]*\.py$|_test\.py$", path)) and "/." not in f"/{path}"


def _module_files(path: str, module: str) -> Iterator[str]:
    relative = module.lstrip(".")
    around, levels = folders(path)[::-1], len(module) - len(relative)
    for folder in around[levels - 1 : levels] if levels else around:
        base = posixpath.join(folder, *filter(None, relative.split(".")))
        yield from (f"{base}.py", f"{base}/__init__.py")


def _overrides(body: list[Term]) -> Iterator[Term]:
    for hook in body:
        if hook.kind == "function" and hook.text.startswith("pytest_"):
            yield from (term for term in walk(hook) if _sets_outcome(hook.text, term))


def _sets_outcome(hook: str, term: Term) -> bool:
    if term.kind == "assign":
        return term.parts[0].kind == "member" and term.parts[0].text in ("outcome", "excinfo", "obj", "runtest")
    if hook not in ("pytest_pyfunc_call", "pytest_runtest_call"):
        return False
    swallows = term.kind == "catch" and not any(part.kind == "throw" for part in walk(term))
    return swallows or called(term) == "force_result"


def _doctests(node: Node, former: Container[str], prefix: str = "") -> dict[str, tuple[int, int]]:
    found = {}
    opening = next((child for child in node.named_children if child.type != "comment"), None)
    if opening and opening.type == "expression_statement" and _is_doctest(opening, prefix in former):
        found[prefix] = opening.byte_range
    for child in node.named_children:
        inner = child.child_by_field_name("definition") or child
        if inner.type.endswith("_definition") and (body := inner.child_by_field_name("body")):
            found |= _doctests(body, former, f"{prefix}.{field_text(inner, 'name')}")
    return found


def _is_doctest(statement: Node, was_one: bool) -> bool:
    return bool(of_type(statement, "string")) and (was_one or ">>> " in text(statement))


PYTHON = Language(
    "tree_sitter_python:language",
    _RULES,
    _define,
    _cases,
    is_collected=_is_collected,
    shared_files=lambda path: [posixpath.join(folder, "conftest.py") for folder in folders(path)],
    module_files=_module_files,
    overrides=_overrides,
    inline_tests=_doctests,
)
