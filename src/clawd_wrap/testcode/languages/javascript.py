"""Jest, Vitest, Mocha, Jasmine, AVA, Playwright and the runners of Node, Bun and Deno; in TypeScript too."""

import posixpath
import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Case, Definition, Evaluate, Language, Role, positional
from clawd_wrap.testcode.paths import folders
from clawd_wrap.testcode.syntax import Reader, each, field_text, of_type, shape, statements, text
from clawd_wrap.testcode.terms import (
    NOTHING,
    TRUE,
    Term,
    arguments,
    called,
    chain,
    listed,
    lookup,
    name,
    rows_of,
    string,
    walk,
)

_ROLES: dict[str, Role] = {
    **dict.fromkeys(["it", "test", "specify", "xit", "xtest", "fit"], "test"),
    **dict.fromkeys(["describe", "context", "suite", "xdescribe", "xcontext", "fdescribe"], "group"),
    **dict.fromkeys(["beforeEach", "beforeAll", "before", "afterEach", "afterAll", "after"], "setup"),
}
_EXTENSIONS = ("", ".js", ".ts", ".mjs", ".cjs", ".jsx", ".tsx", "/index.js", "/index.ts")
_BUILT_IN_MATCHERS = ("toBe", "toEqual", "toStrictEqual", "toThrow", "toMatch", "toContain", "toMatchSnapshot")


def _identifier(reader: Reader, node: Node) -> Term:
    """Vitest's `vi` does what `jest` does."""
    return name("jest") if node.text == b"vi" else syntax.identifier(reader, node)


def _function(reader: Reader, node: Node) -> Term:
    parameters = reader.inside(node.child_by_field_name("parameters")) or reader.terms(
        node.children_by_field_name("parameter")
    )
    body = reader.field(node, "body")
    if body.kind != "block":
        body, value = Term("exit", "return", [body]), body
        body.line, body.end = value.line, value.end
    marks = [name("property") for child in node.children if child.type == "get"]
    function = Term("function", field_text(node, "name"), [listed(parameters), body, listed(marks)])
    if node.type == "method_definition" and node.parent and node.parent.type == "object":
        function.line, function.end = node.start_point[0] + 1, node.end_point[0] + 1
        return Term("pair", "", [string(function.text), function])
    return function


def _import(reader: Reader, node: Node) -> Term:
    module, found = reader.field(node, "source"), []
    for part in (part for clause in of_type(node, "import_clause") for part in clause.named_children):
        if part.type != "named_imports":
            found.append(Term("import", text(part).split()[-1], [module, string("")]))
        for item in of_type(part, "import_specifier"):
            original = field_text(item, "name")
            found.append(Term("import", field_text(item, "alias") or original, [module, string(original)]))
    return Term("block", "", found)


def _declarator(reader: Reader, node: Node) -> Term:
    target, value = reader.field(node, "name"), reader.field(node, "value")
    loaded = value.parts[0] if value.kind == "await" else value
    if called(loaded) not in ("require", "import") or not arguments(loaded):
        return Term("assign", "", [target, value])
    names = [pair.parts for pair in target.parts if pair.kind == "pair"] or [(string(""), target)]
    return Term("block", "", [Term("import", local.text, [loaded.parts[1], original]) for original, local in names])


def _call(reader: Reader, node: Node) -> Term:
    given = node.child_by_field_name("arguments")
    if given and given.type == "template_string":
        return Term("call", "", [reader.field(node, "function"), _tagged(reader, given)])
    return syntax.call()(reader, node)


def _tagged(reader: Reader, node: Node) -> Term:
    """A table in a template is a list of objects."""
    heading = text(node).partition("${")[0].strip("`").split("|")
    cells = [syntax.first(reader, cell) for cell in of_type(node, "template_substitution")]
    if len(heading) < 2:
        return reader.term(node)
    rows = (zip(heading, cells[start:], strict=False) for start in range(0, len(cells), len(heading)))
    return listed(listed(Term("pair", "", [string(key.strip()), cell]) for key, cell in row) for row in rows)


_RULES = {
    **each(syntax.block, "program statement_block lexical_declaration variable_declaration export_statement"),
    **each(syntax.first, "expression_statement parenthesized_expression else_clause"),
    **each(syntax.first, "as_expression satisfies_expression non_null_expression"),
    **each(syntax.identifier, "property_identifier this import undefined"),
    **each(syntax.items, "array object array_pattern object_pattern"),
    **each(syntax.operator, "binary_expression unary_expression"),
    **each(syntax.constant, "true false null"),
    **each(syntax.quoted, "string template_string"),
    **each(syntax.leave, "return_statement continue_statement break_statement"),
    **each(syntax.ignored, "empty_statement type_annotation type_arguments"),
    **each(_function, "arrow_function function_expression function_declaration method_definition"),
    **each(syntax.shorthand, "shorthand_property_identifier shorthand_property_identifier_pattern"),
    **each(syntax.pair("key", "value"), "pair pair_pattern"),
    **each(syntax.only("pattern"), "required_parameter optional_parameter"),
    **each(shape("assign", "left", "right"), "assignment_expression assignment_pattern"),
    **each(shape("if", "condition", "consequence", "alternative"), "if_statement ternary_expression"),
    "class_declaration": syntax.definition("group", "class_heritage"),
    "class_body": syntax.block,
    "identifier": _identifier,
    "number": syntax.number,
    "member_expression": syntax.member("object", "property"),
    "subscript_expression": shape("index", "object", "index"),
    "call_expression": _call,
    "new_expression": syntax.call("constructor"),
    "variable_declarator": _declarator,
    "import_statement": _import,
    "for_in_statement": shape("for", "left", "right", "body"),
    "try_statement": syntax.holding("try"),
    "catch_clause": syntax.holding("catch"),
    "throw_statement": syntax.holding("throw"),
    "await_expression": syntax.holding("await"),
}


def _define(term: Term) -> Definition | None:
    term = term.parts[0] if term.kind == "await" else term
    names = [word for word in chain(term) if word != "Deno"] if term.kind == "call" else []
    if not names or names[0] not in _ROLES:
        return None
    role = next(_ROLES[word] for word in reversed(names) if word in _ROLES)
    given = arguments(term)
    function = next((part for part in reversed(given) if part.kind == "function"), None)
    if not given or (role != "setup" and given[0].kind not in ("string", "template", "name", "member", "op")):
        return None
    marks = [*_modifiers(term.parts[0]), *(option for part in given if part.kind == "list" for option in part.parts)]
    if function is None:
        body = Term("call", "", [given[-1]]) if given[1:] else NOTHING
        return Definition(role, given[0], (), body, (*marks, *([] if given[1:] else [name("todo")])))
    return Definition(role, given[0], function.parts[0].parts, function.parts[1], tuple(marks))


def _modifiers(callee: Term) -> Iterator[Term]:
    """`skip` and `each(rows)` of `it.skip.each(rows)`."""
    while callee.kind in ("call", "member", "name"):
        yield Term("call", "", [name(called(callee)), *arguments(callee)])
        target = callee.parts[0] if callee.kind == "call" else callee
        callee = target.parts[0] if target.kind == "member" else NOTHING


def _cases(definition: Definition, title: str, evaluate: Evaluate) -> list[Case] | None:
    mark = next((mark for mark in definition.marks if called(mark) in ("each", "for") and arguments(mark)), None)
    if mark is None or (rows := rows_of(evaluate(mark.parts[1]))) is None:
        return None
    cases = []
    for row in rows:
        values = row.parts if row.kind == "list" and all(part.kind != "pair" for part in row.parts) else (row,)
        cases.append(positional(_filled(title, values), definition, values if called(mark) == "each" else [row]))
    return cases


def _filled(title: str, values: tuple[Term, ...]) -> str:
    waiting = iter(values)

    def fill(placeholder: re.Match[str]) -> str:
        field = placeholder[1]
        value = (lookup(values[0].parts, field) if values else None) if field else next(waiting, None)
        return " ".join(part.text for part in walk(value) if part.text) if value else placeholder[0]

    return re.sub(r"%[sdifjop]|\$(\w+)", fill, title)


def _module_files(path: str, module: str) -> list[str]:
    base = posixpath.normpath(posixpath.join(posixpath.dirname(path), module))
    return [base.removesuffix(".js") + extension for extension in _EXTENSIONS] if module.startswith(".") else []


def _setup_files(path: str) -> list[str]:
    stems = ("jest.setup", "vitest.setup", "setupTests", "src/setupTests")
    return [
        posixpath.join(folder, f"{stem}.{end}") for folder in folders(path) for stem in stems for end in ("js", "ts")
    ]


def _overrides(body: list[Term]) -> Iterator[Term]:
    for term in body:
        if term.kind == "assign" and chain(term.parts[0])[0] in ("global", "globalThis"):
            if (term.parts[0].text in ("test", "it") and called(term.parts[1]) not in ("test", "it")) or (
                term.parts[0].text == "expect" and term.parts[1].kind == "function"
            ):
                yield term
        elif chain(term) == ["expect", "addEqualityTesters"]:
            testers = (statements(part.parts[1]) for part in walk(term) if part.kind == "function")
            if [Term("exit", "return", [TRUE])] in testers:
                yield term
        elif chain(term) == ["expect", "extend"] and arguments(term):
            matchers = (part.parts[0] for part in term.parts[1].parts if part.kind == "pair")
            if any(matcher.text in _BUILT_IN_MATCHERS for matcher in matchers):
                yield term


def _inline_tests(root: Node, former: Container[str]) -> dict[str, tuple[int, int]]:
    blocks = [node for node in of_type(root, "if_statement") if "import.meta.vitest" in field_text(node, "condition")]
    return {f"vitest {number}": node.byte_range for number, node in enumerate(blocks)}


JAVASCRIPT = Language(
    "tree_sitter_javascript:language",
    _RULES,
    _define,
    _cases,
    is_collected=lambda path: bool(re.search(r"[._-](?:test|spec|cy)\.[cm]?[jt]sx?$|(?:^|/)(?:__tests__|test)/", path)),
    shared_files=_setup_files,
    module_files=_module_files,
    overrides=_overrides,
    inline_tests=_inline_tests,
)
TYPESCRIPT = JAVASCRIPT._replace(grammar="tree_sitter_typescript:language_typescript")
TSX = JAVASCRIPT._replace(grammar="tree_sitter_typescript:language_tsx")
