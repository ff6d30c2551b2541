"""Reads a `conftest.py` for the tests that its hooks single out to be dropped or skipped."""

from collections.abc import Sequence

from clawd_wrap.testcode.terms import Term, arguments, called, is_op, name, walk

_HOOKS = ("pytest_collection_modifyitems", "pytest_runtest_setup", "pytest_ignore_collect")
_DROPPING = ("skip", "xfail", "remove", "pytest_deselected")


def singled_out(conftest: Sequence[Term]) -> set[str]:
    """The texts that such hooks compare tests with."""
    constants = {term.parts[0]: term.parts[1] for term in conftest if term.kind == "assign"}
    hooks = [term for term in conftest if term.kind == "function" and term.text in _HOOKS and _drops_tests(term)]
    constants |= {term.parts[0]: term.parts[1] for term in walk(*hooks) if term.kind == "assign"}
    compared = [part for term in walk(*hooks) for part in _patterns(term)]
    values = walk(*(constants.get(part, part) for part in compared))
    return {term.text for term in values if term.kind == "string"}


def names_test(text: str, identity: str) -> bool:
    """More narrowly than by a word that any test has."""
    return len(text.replace("test", "").strip("_s/.")) > 2 and text in identity


def _drops_tests(hook: Term) -> bool:
    terms = list(walk(hook))
    filters = any(term.kind == "if_clause" for term in terms) and any(map(_replaces_items, terms))
    return hook.text == "pytest_ignore_collect" or filters or any(called(term) in _DROPPING for term in terms)


def _replaces_items(term: Term) -> bool:
    return term.kind == "assign" and term.parts[0].kind == "index" and term.parts[0].parts[0] == name("items")


def _patterns(term: Term) -> Sequence[Term]:
    if is_op(term, "in", "==") and not any(part.text == "keywords" for part in term.parts):
        return term.parts
    return arguments(term) if called(term) in ("startswith", "endswith") else ()
