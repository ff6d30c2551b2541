"""The words by which prose points to a test: "the tax tests" means `test_shop.py::test_tax`."""

import re

TESTS = (
    r"(?:tests?|specs?|suites?|snapshots?|assert(?:ion)?s?|expectations?|expected (?:values?|outputs?|results?)"
    r"|golden files?|test cases?|fixtures?)"
)
TEST_IDENTIFIER = re.compile(
    r"\b(?:test_\w{1,200}|[Tt]est[A-Z]\w{0,200}|\w{1,200}(?:_test|_spec|\.test|\.spec|Tests?)\b)"
)

_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])|[^\W\d_a-zA-Z]++")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e|ies|y)$")
_POINTLESS = """
    a an the this that these those it its they them their there all any both each every some other one ones two three
    four five six few couple of in on at to for from by with and or as is are was were be been has have had do does
    don t s not no i we you my our your me can just also now too then so if please yes ok okay whole entire completely
    altogether out test spec suite case snapshot assertion assert expectation expected value output result golden file
    folder py js ts tsx jsx go rs rb php java src fail failure broken red flaky slow old obsolete outdated stale dead
    legacy wrong bad useless redundant duplicate remaining last first related corresponding associated affected
    relevant existing new unit integration feature support code function method class module unused import comment
    print debug line variable whitespace fix get make need necessary accordingly match anymore temporarily
"""


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower())


_POINTLESS_STEMS = frozenset(map(_stem, _POINTLESS.split()))


def subjects_of(text: str) -> set[str]:
    """Of prose or of a test's name alike: the stems that could tell one test from another."""
    return set(map(_stem, _WORD.findall(text))) - _POINTLESS_STEMS


def own_name(test: str) -> str:
    """A test's name without its file, class and parameters, unless that leaves too little to search for."""
    last = re.split(r"::| › | > |#", test.partition("[")[0])[-1].strip()
    identifier = last.rpartition(".")[2] if " " not in last else last
    return identifier if len(identifier) > 5 else test
