"""Which tests the filters of cargo test and nextest pick."""

import re
from fnmatch import fnmatchcase

from clawd_runners._selecting import Answer, all_of, any_of, negated, other_filters, searches, values
from clawd_runners.rust.targets import Target
from clawd_wrap.api import Selection

_ONE = ("--bin", "--test", "--example", "--bench")
_ALL: dict[str, dict[str, Answer]] = {
    "--lib": {"lib": True},
    "--doc": {"doc": True},
    "--bins": {"bin": True},
    "--examples": {"example": True},
    "--tests": {"lib": True, "bin": True, "test": True, "example": None, "bench": None},
    "--benches": {"bench": True, "lib": None, "bin": None},
}
_KNOWN = (*_ONE, *_ALL, "--package", "--exclude", "--skip", "--exact")
_TERM = re.compile(
    r" *+(?P<not>not |!)? *+(?P<set>\w++)\((?P<matcher>(?>(?:[^\\)]|\\.)*))\) *+(?P<then>[&|+-]|and |or |$)"
)


def picks(selection: Selection, target: Target | None, test: str, *also_known: str) -> Answer:
    """`test` is the name within its binary."""
    others = other_filters(selection, *_KNOWN, *also_known)
    names = [word for word in others if re.fullmatch(r"[\w:./#]++", word)]
    if len(names) < len(others):
        return all_of([_in_packages(selection, target), _in_targets(selection, target), None])
    by_name: Answer = _by_name(selection, names, test)
    if target and target.kind == "doc" and (names or "--exact" in selection.filters):
        by_name = _doc_by_name(selection, by_name)
    return all_of([_in_packages(selection, target), _in_targets(selection, target), by_name])


def _by_name(selection: Selection, names: list[str], test: str) -> bool:
    matches = test.__eq__ if "--exact" in selection.filters else test.__contains__
    return (not names or any(map(matches, names))) and not any(map(matches, values(selection, "--skip")))


def _doc_by_name(selection: Selection, by_name: Answer) -> Answer:
    """Their full names hold a line number, and a name before `--` leaves them all out unless --doc asks for them."""
    return True if by_name and "--doc" in selection.filters and "--exact" not in selection.filters else None


def _in_packages(selection: Selection, target: Target | None) -> Answer:
    chosen, excluded = values(selection, "--package"), values(selection, "--exclude")
    if not chosen and not excluded:
        return True
    if not target or not target.package or any("/" in spec for spec in chosen):
        return None
    return (not chosen or _among(target.package, chosen)) and not _among(target.package, excluded)


def _in_targets(selection: Selection, target: Target | None) -> Answer:
    asked = [word for word in selection.filters if word.partition("=")[0] in (*_ONE, *_ALL)]
    if not target:
        return None if asked else True
    if "--all-targets" in selection.variants:
        return target.kind != "doc"
    if not asked:
        return None if target.kind in ("example", "bench") else True
    named = _among(target.name, values(selection, f"--{target.kind}"))
    return any_of([named, *(_ALL[word].get(target.kind, False) for word in asked if word in _ALL)])


def _among(name: str, globs: list[str]) -> bool:
    """A binary's file name has underscores where the manifest may have hyphens."""
    plain = (re.split("[@:]", glob)[0].replace("-", "_") for glob in globs)
    return bool(name) and any(fnmatchcase(name.replace("-", "_"), glob) for glob in plain)


def in_filterset(expression: str, binary: str, test: str) -> Answer:
    """For nextest's expressions that have no brackets around their parts."""
    subjects = {"test": test, "binary_id": binary, "package": binary.partition("::")[0]}
    alternatives: list[list[Answer]] = [[]]
    at, then = 0, "&"
    while then:
        if not (term := _TERM.match(expression, at)):
            return None
        answer = True if term["set"] == "all" else _matches(term["set"], term["matcher"], subjects.get(term["set"]))
        alternatives[-1].append(negated(answer) if bool(term["not"]) != (then == "-") else answer)
        at, then = term.end(), term["then"]
        if then in ("|", "+", "or "):
            alternatives.append([])
    return any_of(map(all_of, alternatives))


def _matches(kind: str, matcher: str, subject: str | None) -> Answer:
    if subject is None or not matcher:
        return None
    if matcher[0] == "/":
        return searches(matcher[1:-1], subject) if matcher[1:].endswith("/") else None
    mark = matcher[0] if matcher[0] in "=~#" else "~" if kind == "test" else "#"
    text = re.sub(r"\\(.)", r"\1", matcher.removeprefix(mark))
    if mark == "#":
        return None if "{" in text else fnmatchcase(subject, text)
    return text == subject if mark == "=" else text in subject
