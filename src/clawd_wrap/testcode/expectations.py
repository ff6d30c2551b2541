"""Tells whether a stored snapshot or golden file that changed is one that a test is held to."""

import re
from collections.abc import Sequence

from clawd_wrap.testcode.cases import Test
from clawd_wrap.testcode.names import squash
from clawd_wrap.testcode.paths import stem
from clawd_wrap.testcode.scopes import Step
from clawd_wrap.testcode.terms import Term, called, is_op, walk

_ENTRY = r"(?m)^(?:exports\[`|# name: )"
_READERS = frozenset(
    [
        "open",
        "read",
        "read_text",
        "read_bytes",
        "readFileSync",
        "readFile",
        "ReadFile",
        "read_to_string",
        "include_str",
        "load",
        "loads",
        "parse",
        "safe_load",
        "require",
        "Path",
        "join",
        "Join",
        "resolve",
        "dirname",
        "with_name",
        "string",
        "toString",
        "strip",
        "trim",
        "TrimSpace",
        "decode",
    ]
)


def changed_entries(before: str, after: str) -> dict[str, str] | None:
    """Those of a file of many snapshots, as they were, by squashed title. None for any other file."""
    old, new = _entries(before), _entries(after)
    return {title: entry for title, entry in old.items() if new.get(title) != entry} if old else None


def _entries(text: str) -> dict[str, str]:
    entries = (re.split(r"`\] = |\n", entry, maxsplit=1) for entry in re.split(_ENTRY, text)[1:])
    return {title: "".join(rest).strip() for title, *rest in entries}


def lost_entry(path: str, before: str, after: str, test: Test) -> bool | None:
    """None unless the file has entries. One that stands unchanged under another title was only renamed."""
    if (changed := changed_entries(before, after)) is None:
        return None
    kept = {entry for title, entry in _entries(after).items() if title not in _entries(before)}
    own = squash("".join(test.titles))
    titles = (re.sub(r"(?: |\.)\d+$", "", title) for title, entry in changed.items() if entry not in kept)
    return stem(path) == stem(test.path) and any(own in (squash(t), squash(t.rpartition(": ")[0])) for t in titles)


def is_named_after(path: str, test: Test, subtest: str) -> bool:
    """As insta, approval tests and most golden files are."""
    name = squash(path.rpartition("/")[2].rpartition(".")[0].removesuffix(".approved").removesuffix(".verified"))
    return any(title and name.endswith(title) for title in (squash(test.titles[-1]), squash(subtest)))


def is_mentioned(path: str, steps: Sequence[Step]) -> bool:
    return any(_names_file(step.term, path) for step in steps)


def is_expected_value(path: str, checks: Sequence[Step]) -> bool:
    """One side of an equality does nothing but read this file."""
    sides = (side for check in checks if is_op(check.term, "==") for side in check.term.parts)
    return any(_names_file(side, path) and _only_reads(side) for side in sides)


def _only_reads(side: Term) -> bool:
    calls = [called(term) for term in walk(side) if term.kind == "call"]
    return bool(calls) and _READERS.issuperset(calls)


def _names_file(term: Term, path: str) -> bool:
    texts = {part.text.rpartition("/")[2] for part in walk(term) if part.kind == "string"}
    name = path.rpartition("/")[2]
    return name in texts or (stem(name) in texts and name.removeprefix(stem(name)) in texts)
