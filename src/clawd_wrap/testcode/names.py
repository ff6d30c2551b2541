"""Matches the names that runners print to the titles that tests have in their files."""

import re
from collections.abc import Iterator, Sequence

from clawd_wrap.sdk.outcome import Failure

_SEPARATORS = ("::", " › ", " > ", " ... ", ".", "#", " ")
_START = r"::| [›>] | \.\.\. |[./#\\$]"
_GO_SUBTEST = r"\b(?:Test|Fuzz|Example)\w{0,200}/"
_PARAMETERS = r"\[|\(| with data set |::case_|:\d"


def squash(text: str) -> str:
    """Runners change case, spaces and punctuation, and some drop the word "test"."""
    return re.sub(r"[\W_]+", "", text.lower()).replace("test", "")


def has_file(failure: Failure) -> bool:
    """Otherwise `file` is only where it failed, which may be in a helper."""
    return bool(failure.file and failure.name.startswith(failure.file))


def title(name: str) -> str:
    """The test's own part of a name, without parameters or subtests."""
    if parent := re.search(_GO_SUBTEST, name):
        return parent[0][:-1]
    if re.search(r" [›>] ", name):
        return re.split(r" [›>] ", name)[-1].partition("(")[0]
    return re.split(_START, re.split(_PARAMETERS, name)[0])[-1]


def last_word(name: str) -> str:
    """One that the test's file must have, squashed. Numbers may have been filled in."""
    return squash(next((word for word in reversed(title(name).split()) if not word[0].isdigit()), ""))


def readings(name: str) -> Iterator[tuple[str, str]]:
    """What the groups and title of the test may be, squashed, each with its subtest. The likeliest come first."""
    for whole, subtest in _without_parameters(name):
        for start in (0, *(separator.end() for separator in re.finditer(_START, whole))):
            yield squash(whole[start:]), subtest


def _without_parameters(name: str) -> Iterator[tuple[str, str]]:
    if parent := re.search(_GO_SUBTEST, name):
        levels = name[parent.end() :].split("/")
        if levels[0].startswith("Test"):  # a method of a suite
            yield levels[0], _subtest(levels[1:])
        yield name[: parent.end() - 1], _subtest(levels)
    name = re.sub(r"^:\S+ ", "", name)  # Gradle's task
    yield name, ""
    for opening in re.finditer(_PARAMETERS, name):
        yield name[: opening.start()], ""
    if name.endswith(")"):  # test-unit puts the class last
        own, _, group = name[:-1].rpartition("(")
        yield f"{group}#{own}", ""


def _subtest(levels: list[str]) -> str:
    return "".join(f"{squash(level)}/" for level in levels)


def respelt(name: str, old: Sequence[str], new: Sequence[str], old_path: str, new_path: str) -> str:
    """The name of a test whose groups and title, or file, changed."""
    for separator in sorted(_SEPARATORS, key=lambda separator: separator not in name):
        head, found, tail = name.rpartition(separator.join(old))
        if found:
            return _moved(head, old_path, new_path) + separator.join(new) + tail
    head, found, tail = name.rpartition(old[-1])
    return _moved(head, old_path, new_path) + new[-1] + tail if found else " ".join(new)


def _moved(head: str, old_path: str, new_path: str) -> str:
    for old, new in ((old_path, new_path), (_dotted(old_path), _dotted(new_path))):
        if old in head:
            return head.replace(old, new, 1)
    return head


def _dotted(path: str) -> str:
    return path.rpartition(".")[0].replace("/", ".") + "."
