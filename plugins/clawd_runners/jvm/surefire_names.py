"""The many ways in which Surefire's versions name a failing test, as one: `package.Class.method`."""

import re
from collections.abc import Mapping

from clawd_wrap.api import Failure

_OWNER = re.compile(r"(?>(?:[a-z_][\w$]*+\.)*)[A-Z][\w$]*+(?=\.|$)")
_WITH_CLASS = re.compile(
    r"(?P<method>[\w$]++(?:\[[^\]\n]*+\])?)(?: on instance [^\s(]++\([\w.$]++\))?\((?P<owner>[\w.$]++)\)"
    r"(?:: ?(?P<message>.*)|$)"
)
_SHORT = re.compile(
    r"(?P<owner>(?>(?:[a-z_]\w*+\.)*)[A-Z][\w$]*+)(?:>[\w$]++)?"
    r"(?:\.(?P<method>[\w$]++(?:\([^()\n]*+\))?(?:\[[^\]\n]*+\])?)(?::\d++)?(?:->\S++)?|(?= [»?] ))"
    r"(?: (?:[»?] )?(?P<message>.*)|$)"
)


def from_heading(test: str, test_class: str) -> Failure:
    """Surefire 3 prints `Class.method`; 2 prints `method(Class)` for JUnit 4 and a bare `method` for JUnit 5."""
    if test == test_class or re.match(r"[\w$]++\.[\w$]", test):
        owner = owner_of(test)
        # Under TestNG, or a JUnit suite, what runs is not the test's class.
        in_own_class = not owner or owner.partition("$")[0] == test_class.partition("$")[0]
        return Failure(test, unit=(test_class if in_own_class else owner) or None)
    method, _, owner = test.removesuffix(")").rpartition("(")
    if not (method and (owner == test_class or re.fullmatch(r"\w++\.[\w.$]++", owner))):
        method, owner = test, test_class
    return Failure(f"{owner}.{method.partition(' on instance ')[0]}".lstrip("."), unit=owner or None)


def from_list(entry: str, classes: Mapping[str, str]) -> tuple[Failure, str] | None:
    """An entry of the list under "Results", and its message. `classes` gives the packages that it leaves out."""
    match = _WITH_CLASS.match(entry) or _SHORT.match(entry)
    if not match:
        return None
    owner = classes.get(match["owner"], match["owner"])
    method = (match["method"] or "").removesuffix(f"({owner})")
    return Failure(f"{owner}.{method}".rstrip("."), unit=owner), match["message"] or ""


def owner_of(name: str) -> str:
    """The class with which a name starts; "" if it does not follow Java's conventions."""
    match = _OWNER.match(name)
    return match[0] if match else ""
