"""Every regular expression is linear and matches alike on each Python. They are found in the source, not listed."""

import ast
import re

import pytest

from tests.faults.patterns.collection import Use, sites, uses_at, uses_by_module
from tests.faults.patterns.growth import worst_flood
from tests.faults.patterns.source import Source, files, sources

# Marks a call whose pattern is written elsewhere, where `declared` finds it, or is a user's.
GIVEN = "# A given pattern: "
SAMPLE = """
import re
TAG, FIRST, SECOND = "t", re.compile("first"), re.compile(b"second")
def _handed(start, text):
    return re.fullmatch(start, text)
def read(test, text):
    own = re.compile(rf"{TAG} {re.escape(test.name)}", re.M)
    found = [re.sub(pattern, "", text) for pattern in ("a", "b")]
    return FIRST.match(text), list(map(own.search, found)), _handed("c", text), (SECOND,)
"""


@pytest.mark.parametrize("package", ["clawd_wrap", "clawd_runners"])
def test_no_pattern_backtracks(project, package):
    uses = {use: module for module, own in uses_by_module().items() if module.startswith(package) for use in own}
    assert len(uses) > 200
    assert [(module, use, flood) for use, module in uses.items() if (flood := worst_flood(use))] == []


def test_no_group_is_possessive(project):
    """Python before 3.11.5 keeps what the last, failed repeat of such a group consumed. Write `(?>(?:ab)*)`."""
    patterns = {(module, use.pattern.pattern) for module, uses in uses_by_module().items() for use in uses}
    assert [(module, pattern) for module, pattern in patterns if has_possessive_group(pattern)] == []


def has_possessive_group(pattern):
    text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
    return any(re.findall(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|(\)(?:[*+?]|\{[\d,]+\})\+)", text))


@pytest.mark.parametrize("pattern", [r"(?:\n(?!#).*+)*+", r"(a|b)?+", r"[(](?:ab){0,2}+", rb"\\(ab)++"])
def test_a_possessive_group_is_caught(pattern):
    assert has_possessive_group(pattern)


@pytest.mark.parametrize("pattern", [r"(?>(?:ab)*)", r"\(a\)*+", r"[)*+]", r"[])*+]", r"(a++)+"])
def test_what_only_looks_like_a_possessive_group_is_not_caught(pattern):
    assert not has_possessive_group(pattern)


def test_no_use_of_re_is_missed(project):
    texts = {name: path.read_text() for name, path in files()}
    assert [name for name, text in texts.items() if re.search(r"from re import|import re as|import regex", text)] == []
    missed = {source.name: count for source in sources() if (count := uses_missed(source, texts[source.name]))}
    assert missed == {name: text.count(GIVEN) for name, text in texts.items() if GIVEN in text}


def uses_missed(source, text):
    written = re.findall(r"\bre\.(?!error|escape)[a-z]", ast.unparse(ast.parse(text)))
    return len(written) - sum(bool(uses_at(source, call)) for call in sites(source))


def test_each_pattern_is_found_with_the_way_it_is_used():
    exec(SAMPLE, names := {})
    source = Source("sample", SAMPLE, names)
    assert {use for call in sites(source) for use in uses_at(source, call)} == {
        Use(re.compile("first"), "match"),
        Use(re.compile(b"second"), "findall"),
        Use(re.compile("t name", re.M), "search"),
        Use(re.compile("a"), "findall"),
        Use(re.compile("b"), "findall"),
        Use(re.compile("c"), "fullmatch"),
    }


@pytest.mark.parametrize(
    ("slow", "method", "mended"),
    [
        (r".* .* failed$", "match", r"\S*+ .* failed$"),
        (r"Tests: (?:\w+ ?)+!", "match", r"Tests: (?:\w++ ?)+!"),
        (r"(?:ok|took \([\d.]+\w+\))", "match", r"(?:ok|took \([\d.]++\w+\))"),
        (r"\s+$", "search", r"(?<!\s)\s+$"),
        (r"(?s)<pasted-content>.*?</pasted-content>", "findall", r"(?s)<pasted-content>.*?(?:</pasted-content>|\Z)"),
        (r"\[\^?\]?[^]]*+\]", "findall", r"\[\^?\]?[^]]*+\]?"),
        (rb"\n\s*+passed", "findall", rb"\n *+passed"),
    ],
)
def test_a_slow_pattern_is_caught_and_its_mended_form_is_not(slow, method, mended):
    assert worst_flood(Use(re.compile(slow), method))
    assert not worst_flood(Use(re.compile(mended), method))
