import re
from pathlib import Path

import pytest

from clawd_wrap.cache import cache_folder
from clawd_wrap.reading.compiling import compile_lines

PATTERN = "^(?:" + "|".join(f"(?P<word_{number}>ü{number}\\b)" for number in range(100)) + ")$"
TEXT = "ü7\nü77 \nü99"


def facts(compiled):
    return compiled, compiled.groupindex, [(match.lastgroup, match.span()) for match in compiled.finditer(TEXT)]


def test_a_cached_pattern_is_the_same_without_being_compiled(monkeypatch):
    expected = facts(re.compile(PATTERN, re.MULTILINE))
    assert facts(compile_lines(PATTERN, "words")) == expected
    with monkeypatch.context() as patch:
        patch.setattr(re._parser, "parse", None)
        patch.setattr(re, "compile", None)
        compiled = compile_lines(PATTERN, "words")
    assert facts(compiled) == expected


def test_another_pattern_of_that_name_replaces_it():
    compile_lines(PATTERN, "words")
    assert compile_lines(PATTERN.replace("ü", "x"), "words").findall(TEXT) == []


def test_a_damaged_file_costs_only_time():
    expected = facts(compile_lines(PATTERN, "words"))
    [path] = Path(cache_folder()).glob("pattern-*")
    path.write_bytes(path.read_bytes()[:-50])
    assert facts(compile_lines(PATTERN, "words")) == expected


def test_a_bad_pattern_raises_as_usual():
    with pytest.raises(re.error):
        compile_lines(PATTERN + "(", "words")
