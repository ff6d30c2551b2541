"""`go test`, with or without testify."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from clawd_wrap.testcode import syntax
from clawd_wrap.testcode.language import Definition, Language
from clawd_wrap.testcode.syntax import Reader, each, field_text, of_type, shape, statements, text
from clawd_wrap.testcode.terms import NOTHING, Term, called, listed, name, string, walk

_AUTOMATIC_TAGS = r"!|go1\.|\b(?:linux|darwin|windows|unix|freebsd|amd64|arm64|cgo|gc|race)\b"


def _comment(reader: Reader, node: Node) -> Term:
    """A build constraint is a mark on the file, and an example's output is its check."""
    line = text(node)
    if line.startswith(("//go:build ", "// +build ")):
        tags = line.partition("build ")[2]
        mark = "skipIf" if re.search(_AUTOMATIC_TAGS, tags) else "skip"
        return Term("mark", "", [Term("call", "", [name(mark), name(tags)])])
    if not line.startswith(("// Output:", "// Unordered output:")):
        return NOTHING
    lines, following = [line], node.next_sibling
    while following and following.type == "comment":
        lines.append(text(following))
        following = following.next_sibling
    output = " ".join(word for line in lines for word in line[2:].split())
    return Term("call", "", [name("assertOutput"), string(output)])


def _function(reader: Reader, node: Node) -> Term:
    heading = node.child_by_field_name("parameters")
    groups = heading.named_children if heading else []
    parameters = [term for group in groups for term in reader.terms(group.children_by_field_name("name"))]
    return Term("function", field_text(node, "name"), [listed(parameters), reader.field(node, "body"), listed(())])


def _values(reader: Reader, node: Node) -> Term:
    return syntax.first(reader, node) if node.named_child_count == 1 else syntax.items(reader, node)


def _specification(reader: Reader, node: Node) -> Term:
    names = reader.terms(node.children_by_field_name("name"))
    return Term("assign", "", [names[0] if len(names) == 1 else listed(names), reader.field(node, "value")])


def _if(reader: Reader, node: Node) -> Term:
    branch = shape("if", "condition", "consequence", "alternative")(reader, node)
    branch.line, branch.end = node.start_point[0] + 1, node.end_point[0] + 1
    return Term("block", "", [reader.field(node, "initializer"), branch])


def _for(reader: Reader, node: Node) -> Term:
    for clause in of_type(node, "range_clause"):
        target = reader.field(clause, "left")
        entry = Term("entry", "", target.parts if target.kind == "list" else [target])
        return Term("for", "", [entry, reader.field(clause, "right"), reader.field(node, "body")])
    for clause in of_type(node, "for_clause"):
        match reader.inside(clause):
            case [Term(parts=[index, Term(text="0")]), Term(text="<", parts=[_, end]), Term(kind="inc_statement")]:
                if called(end) == "len":
                    return Term("for", "", [Term("entry", "", [index]), end.parts[1], reader.field(node, "body")])
    return Term("loop", "", reader.inside(node))


def _composite(reader: Reader, node: Node) -> Term:
    """The rows of a table get the names of their fields, which Go lets one leave out."""
    kind, value = node.child_by_field_name("type"), reader.field(node, "body")
    element = kind and (kind.child_by_field_name("element") or kind.child_by_field_name("value"))
    if kind and kind.type == "type_identifier" and (fields := _fields(kind)):
        return _named(value, fields)
    if not element or not (fields := _fields(element)):
        return value
    return listed(
        Term("pair", "", [row.parts[0], _named(row.parts[1], fields)]) if row.kind == "pair" else _named(row, fields)
        for row in value.parts
    )


def _named(row: Term, fields: list[str]) -> Term:
    if row.kind != "list" or any(cell.kind == "pair" for cell in row.parts):
        return row
    return listed(Term("pair", "", [string(field), cell]) for field, cell in zip(fields, row.parts, strict=False))


def _fields(kind: Node) -> list[str]:
    struct = _declared(kind) if kind.type == "type_identifier" else kind
    if struct is None or struct.type != "struct_type":
        return []
    return [
        text(label)
        for field in struct.named_children[0].named_children
        for label in field.children_by_field_name("name")
    ]


def _declared(kind: Node) -> Node | None:
    around = kind.parent
    while around:
        for declaration in of_type(around, "type_declaration"):
            for specification in declaration.named_children:
                if field_text(specification, "name") == text(kind):
                    return specification.child_by_field_name("type")
        around = around.parent
    return None


def _import(reader: Reader, node: Node) -> Term:
    module = reader.field(node, "path")
    return Term("import", field_text(node, "name") or module.text.rpartition("/")[2], [module, string("")])


_RULES = {
    **each(syntax.block, "source_file block statement_list var_declaration var_spec_list const_declaration"),
    **each(syntax.block, "import_declaration import_spec_list"),
    **each(syntax.first, "expression_statement parenthesized_expression literal_element defer_statement"),
    **each(syntax.identifier, "identifier field_identifier"),
    **each(syntax.operator, "binary_expression unary_expression"),
    **each(syntax.constant, "true false nil"),
    **each(syntax.number, "int_literal float_literal"),
    **each(syntax.quoted, "interpreted_string_literal raw_string_literal"),
    **each(syntax.leave, "return_statement continue_statement break_statement"),
    **each(_function, "function_declaration method_declaration func_literal"),
    **each(_specification, "var_spec const_spec"),
    **each(shape("assign", "left", "right"), "short_var_declaration assignment_statement"),
    "comment": _comment,
    "import_spec": _import,
    "expression_list": _values,
    "literal_value": syntax.items,
    "composite_literal": _composite,
    "keyed_element": syntax.pair("key", "value"),
    "selector_expression": syntax.member("operand", "field"),
    "index_expression": shape("index", "operand", "index"),
    "call_expression": syntax.call(),
    "if_statement": _if,
    "for_statement": _for,
}


def _define(term: Term) -> Definition | None:
    if term.kind != "function" or term.text == "TestMain":
        return None
    if term.text in ("init", "SetupTest", "SetupSuite"):
        return Definition.of("setup", term)
    return Definition.of("test", term) if re.match(r"(?:Test|Example|Fuzz)(?![a-z])", term.text) else None


def _is_collected(path: str) -> bool:
    return path.endswith("_test.go") and not re.search(r"/[_.]|/testdata/|_(?:windows|plan9|js)_test\.go$", f"/{path}")


def _overrides(body: list[Term]) -> Iterator[Term]:
    for term in body:
        if term.kind == "function" and term.text == "TestMain":
            runner = term.parts[0].parts[:1]
            if not any(part in runner for part in walk(term.parts[1])) or _exits_with_zero(term):
                yield term


def _exits_with_zero(main: Term) -> bool:
    return any(
        called(term) == "Exit" and term.parts[1:] == (Term("number", "0"),) for term in statements(main.parts[1])
    )


GO = Language(
    "tree_sitter_go:language",
    _RULES,
    _define,
    is_collected=_is_collected,
    declarations=lambda source: re.findall(r"(?m)^(?:func|var|const) (\w+)", source),
    overrides=_overrides,
)
