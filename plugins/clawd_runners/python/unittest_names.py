"""A test's name, from the title that unittest, nose or nose2 gives it."""

import re
from itertools import islice
from typing import NamedTuple

FIXTURE = re.compile(r"\.(?:setUp|tearDown)(?:Class|Module)$")
_OWNER = re.compile(r"[\w.<>]++")
_CONTEXT = re.compile(r"test suite for <(?P<kind>class|module) '(?P<owner>[\w.]++)'")


class Title(NamedTuple):
    owner: str
    """The module and the class. Empty if the title is only a description."""
    method: str
    subtest: str = ""

    @property
    def test(self) -> str:
        return f"{self.owner}.{self.method}" if self.owner else self.method


def parsed(title: str) -> Title:
    if context := _CONTEXT.match(title):
        return Title(context["owner"], f"setUp{context['kind'].title()}")
    if bracketed := _bracketed(title):
        return bracketed
    function = re.match(r"(?:Doctest: )?(?P<path>\w++(?>(?:\.\w++)+))(?P<case>:\d++|\(.*|)$", title)
    if not function:
        return Title("", title)
    owner, _, method = function["path"].rpartition(".")
    return Title(owner, method + function["case"])


def _bracketed(title: str) -> Title | None:
    """`method (module.Class)`, in which Python 3.11 repeats the method. A generated method may have any name."""
    splits = [(title[: at.start()], title[at.end() :]) for at in islice(re.finditer(r" \(", title), 10)]
    for method, rest in splits:
        owner, found, subtest = rest.partition(f".{method})")
        if found and _OWNER.fullmatch(owner):
            return Title(owner, method, subtest)
    for method, rest in splits:
        owner, found, subtest = rest.partition(")")
        is_plain = "." in owner or not re.search(r"[^\w.]", method)
        if found and is_plain and _OWNER.fullmatch(owner) and subtest[:2] in ("", " (", " ["):
            return Title(owner, method, subtest)
    return None


def without_case(name: str) -> str:
    """A failure's name without its subtest, its number as a namesake, or the arguments that nose generated."""
    return re.split(r" [(\[#]|(?<=\w)\(", name, maxsplit=1)[0]
