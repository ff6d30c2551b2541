"""`cargo test` and nextest, with rstest's and test-case's tables."""

import posixpath
import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from clawd_wrap.testcode import syntax, vocabulary
from clawd_wrap.testcode.language import Case, Definition, Evaluate, Language, by_marks, positional
from clawd_wrap.testcode.syntax import Reader, each, field_text, of_type, shape, text
from clawd_wrap.testcode.terms import (
    NOTHING,
    TRUE,
    Term,
    arguments,
    called,
    chain,
    is_constant,
    listed,
    name,
    operation,
    string,
    walk,
)

_GRAMMAR = "tree_sitter_rust:language"
_TEST_ATTRIBUTE = r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b|rstest|test_case)"


def _macro_arguments(reader: Reader, tokens: Node | None) -> list[Term]:
    """The grammar leaves them as tokens, though nearly all are expressions."""
    if tokens is None:
        return []
    root = syntax.parser(_GRAMMAR).parse(f"f({text(tokens)[1:-1]}\n);".encode()).root_node
    if root.has_error:
        return [Term("tokens", "".join(text(tokens)[1:-1].split()).rstrip(","))]
    return list(arguments(reader.term(root.named_children[0])))


def _macro(reader: Reader, node: Node) -> Term:
    title = field_text(node, "macro").rpartition("::")[2]
    given = _macro_arguments(reader, of_type(node, "token_tree")[0])
    if title == "matches" and len(given) == 2 and is_constant(given[1]):
        return operation("==", *given)
    return listed(given) if title == "vec" else Term("call", "", [name(title), *given])


def _attribute(reader: Reader, node: Node) -> Term:
    mark = Term(
        "call", "", [syntax.first(reader, node), *_macro_arguments(reader, node.child_by_field_name("arguments"))]
    )
    if called(mark) == "cfg_attr" and len(mark.parts) == 3 and called(mark.parts[2]) == "ignore":
        return Term("call", "", [name("skipIf"), TRUE if mark.parts[1] == name("test") else mark.parts[1]])
    if called(mark) != "cfg":
        return mark
    condition = "".join(field_text(node, "arguments").split())
    if condition == "(test)":
        return NOTHING
    is_off = any(word in condition for word in ("any()", "not(test)", "false", "FALSE", "feature="))
    return Term("call", "", [name("skip" if is_off else "skipIf"), name(condition)])


def _attributes_before(node: Node) -> list[Node]:
    found, before = [], node.prev_named_sibling
    while before and before.type in ("attribute_item", "line_comment", "block_comment"):
        if before.type == "attribute_item":
            found.append(before)
        before = before.prev_named_sibling
    return found[::-1]


def _marks(reader: Reader, node: Node) -> list[Term]:
    return reader.terms(item.named_children[0] for item in _attributes_before(node))


def _statement(reader: Reader, node: Node) -> Term:
    """With the condition on which it is compiled."""
    term = reader.term(node)
    if node.type not in ("expression_statement", "let_declaration"):
        return term
    if "#[cfg(test)]" in map(text, _attributes_before(node)):
        branch = Term("if", "", [Term("call", "", [name("cfg"), name("test")]), term, NOTHING])
        branch.line, branch.end = term.line - 1, term.end
        return branch
    return NOTHING if "skip" in map(called, _marks(reader, node)) else term


def _call(reader: Reader, node: Node) -> Term:
    """`expect` is `unwrap` with a message."""
    call = syntax.call()(reader, node)
    gives_up = called(call) == "unwrap_or_else" and any(map(vocabulary.fails, walk(*arguments(call))))
    if call.parts[0].kind == "member" and (called(call) == "expect" or gives_up):
        return Term("call", "", [Term("member", "unwrap", call.parts[0].parts)])
    return _unwrapped(call)


def _body(reader: Reader, node: Node) -> Term:
    """Its last expression is its value."""

    def parts() -> list[Term]:
        found = [term for child in node.named_children if (term := _statement(reader, child)) is not NOTHING]
        is_value = found and not text(node)[:-1].rstrip().endswith((";", "}"))
        if is_value and node.parent and node.parent.type in ("function_item", "closure_expression"):
            value, found[-1] = found[-1], Term("exit", "return", [found[-1]])
            found[-1].line, found[-1].end = value.line, value.end
        return found

    term = Term("block", "", parts)
    term.source = node.text
    return term


def _use(reader: Reader, node: Node) -> Term:
    path, _, names = field_text(node, "argument").replace("::{", "{").partition("{")
    if not names:
        path, _, names = path.rpartition("::")
    imported = (item.split() for item in names.replace("}", "").split(","))
    return Term(
        "block", "", [Term("import", words[-1], [string(path), string(words[0])]) for words in imported if words]
    )


def _module(reader: Reader, node: Node) -> Term:
    if node.child_by_field_name("body"):
        return syntax.definition("group", "bases", _marks)(reader, node)
    title = field_text(node, "name")
    return Term("import", title, [string(title), string("")])


def _number(reader: Reader, node: Node) -> Term:
    return Term("number", re.sub(r"[iuf](?:8|16|32|64|128|size)$", "", syntax.number(reader, node).text))


def _pattern(reader: Reader, node: Node) -> Term:
    return _unwrapped(Term("call", "", reader.inside(node)))


def _unwrapped(call: Term) -> Term:
    """A test that compares with `Ok(3)` demands the same as one that unwraps and compares with `3`."""
    is_wrapper = chain(call.parts[0]) in (["Ok"], ["Some"], ["String", "from"])
    return call.parts[1] if is_wrapper and len(call.parts) == 2 else call


def _let(reader: Reader, node: Node) -> Term:
    binding, otherwise = shape("assign", "pattern", "value")(reader, node), reader.field(node, "alternative")
    if otherwise is NOTHING or _panics(otherwise):
        return binding
    return Term("block", "", [Term("if", "", [Term("mismatch", "", binding.parts), otherwise, NOTHING]), binding])


def _match(reader: Reader, node: Node) -> Term:
    """One whose other arms all panic is an `unwrap`."""
    subject, body = reader.field(node, "value"), reader.field(node, "body")
    match [arm.parts for arm in body.parts if not _panics(arm.parts[-1])]:
        case [[Term(parts=[Term(kind="name") as target]), result]] if len(body.parts) > 1 and target.text.islower():
            return subject if result == target else Term("block", "", [Term("assign", "", [target, subject]), result])
    return Term(node.type, "", [subject, body])


def _panics(body: Term) -> bool:
    return any(map(vocabulary.fails, syntax.statements(body)))


_RULES = {
    **each(syntax.block, "source_file declaration_list"),
    **each(syntax.first, "expression_statement parenthesized_expression else_clause try_expression await_expression"),
    **each(syntax.only("value"), "reference_expression"),
    **each(syntax.identifier, "identifier field_identifier type_identifier self"),
    **each(syntax.items, "array_expression tuple_expression tuple_pattern field_initializer_list"),
    **each(syntax.operator, "binary_expression unary_expression"),
    **each(_number, "integer_literal float_literal"),
    **each(syntax.quoted, "string_literal raw_string_literal"),
    **each(syntax.leave, "return_expression continue_expression break_expression"),
    **each(syntax.ignored, "attribute_item empty_statement mutable_specifier"),
    **each(syntax.definition("function", "parameters", _marks), "function_item closure_expression"),
    **each(shape("assign", "name", "value"), "const_item static_item"),
    "block": _body,
    "mod_item": _module,
    "use_declaration": _use,
    "attribute": _attribute,
    "inner_attribute_item": syntax.holding("mark"),
    "macro_invocation": _macro,
    "boolean_literal": syntax.constant,
    "parameter": syntax.only("pattern"),
    "reference_pattern": syntax.first,
    "struct_expression": syntax.only("body"),
    "field_initializer": syntax.pair("field", "value"),
    "field_expression": syntax.member("value", "field"),
    "scoped_identifier": syntax.member("path", "name"),
    "generic_function": syntax.only("function"),
    "generic_type": syntax.only("type"),
    "index_expression": syntax.holding("index"),
    "call_expression": _call,
    "shorthand_field_initializer": syntax.shorthand,
    "let_declaration": _let,
    "match_expression": _match,
    "tuple_struct_pattern": _pattern,
    "assignment_expression": shape("assign", "left", "right"),
    "if_expression": shape("if", "condition", "consequence", "alternative"),
    "for_expression": shape("for", "pattern", "value", "body"),
}


def _cases(definition: Definition, title: str, evaluate: Evaluate) -> list[Case] | None:
    rows = [arguments(evaluate(mark)) for mark in definition.marks if chain(mark)[0] in ("case", "test_case")]
    return [positional(f"{title}::case_{number}", definition, row) for number, row in enumerate(rows, 1)] or None


def _module_files(path: str, module: str) -> Iterator[str]:
    base = posixpath.join(posixpath.dirname(path), *(part for part in module.split("::") if part != "crate"))
    yield from (f"{base}.rs", f"{base}/mod.rs")


def _overrides(body: list[Term]) -> Iterator[Term]:
    for term in body:
        if term.kind == "group":
            yield from _overrides(syntax.statements(term.parts[1]))
        elif term.kind == "macro_definition" and term.parts[0].text in ("assert", "assert_eq", "assert_ne"):
            yield term


def _inline_tests(root: Node, former: Container[str]) -> dict[str, tuple[int, int]]:
    found = {}
    for item in root.named_children:
        if item.type.endswith(("attribute_item", "comment")):
            continue
        attributes = _attributes_before(item)
        title = f"{item.type} {field_text(item, 'name') or text(item).partition('{')[0]}"
        if title in former or any(re.match(_TEST_ATTRIBUTE, text(attribute)) for attribute in attributes):
            found[title] = (next(iter(attributes), item).start_byte, item.end_byte)
    return found


RUST = Language(
    _GRAMMAR,
    _RULES,
    by_marks(tests="test rstest test_case", setups=""),
    _cases,
    module_files=_module_files,
    overrides=_overrides,
    inline_tests=_inline_tests,
)
