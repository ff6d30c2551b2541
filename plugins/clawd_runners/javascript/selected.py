"""What the JavaScript runners' answers to `clawd_selected` share."""

import posixpath
import re
from collections.abc import Callable, Sequence

from clawd_runners._selecting import Answer, agreed, all_of, any_of, decided, holds, passed_to, searches
from clawd_wrap.api import Command, Failure, Selection

_SOURCE_FILE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|coffee)$")


def answers(
    runner: Command,
    selection: Selection,
    folder: str,
    failures: Sequence[Failure],
    decide: Callable[[Selection, str, Failure], Answer],
) -> dict[str, bool]:
    """Ask `decide` in the runner's own terms. A script runs at the suite's root, wherever it was called."""
    if not selection.target:
        return decided(failures, lambda failure: decide(selection, folder or ".", failure))
    own = passed_to(runner, selection, ".")
    if own is None or any(word.startswith("workspace ") for word in selection.filters):
        return {}

    def through_script(failure: Failure) -> Answer:
        lead = _member_lead(failure)
        # Nx takes a project's name where a script takes a path.
        if lead.endswith(": ") and (own.paths or operands(own)):
            return None
        return agreed(decide(own, ".", failure._replace(name=failure.name.removeprefix(one))) for one in {"", lead})

    return decided(failures, through_script)


def _member_lead(failure: Failure) -> str:
    """What may be a workspace's member at the start of a name, and may be part of the title."""
    if named := re.match(r"[\w@/.-]++: ", failure.name):
        return named[0]
    if failure.name.startswith(failure.file or ""):
        return ""
    folders = (failure.file or "").split("/")[:-1]
    leads = ("".join(f"{folder}/" for folder in folders[:depth]) for depth in range(len(folders), -1, -1))
    return next(filter(failure.name.startswith, leads))


def is_whole_file(failure: Failure) -> bool:
    """It stands for a file that did not load, or for the whole suite, and not for one test."""
    if failure.file:
        return failure.name == failure.file
    return not failure.name or (
        bool(_SOURCE_FILE.search(failure.name)) and bool(re.match(r"[^ ]*$|\S*/", failure.name))
    )


def file_of(failure: Failure) -> str:
    return failure.name if is_whole_file(failure) else failure.file or ""


def operands(selection: Selection) -> list[str]:
    """The filters that are no option."""
    return [word for word in selection.filters if not word.startswith("-")]


def only_known(selection: Selection, *options: str) -> Answer:
    """True, or unknown if some other option narrows the run."""
    return all(not word.startswith("-") or word.partition("=")[0] in options for word in selection.filters) or None


def by_regex(selection: Selection, folder: str, file: str, patterns: Sequence[str]) -> Answer:
    """Whether a path of `selection` or one of `patterns`, each taken as a regular expression, picks `file`."""
    if not selection.paths and not patterns:
        return True
    if not file:
        return None
    typed = [posixpath.relpath(path, folder) for path in selection.paths]
    found = (_found(re.sub(r"^\./", "^", pattern), file) for pattern in (*typed, *patterns))
    return any(holds(path, file) for path in selection.paths) or any_of(found)


def _found(pattern: str, file: str) -> Answer:
    """Some versions match the whole path only, of which just the end is known."""
    if pattern.startswith("^"):
        return searches(pattern, file, ignore_case=True) and None
    return searches(pattern, f"/{file}", ignore_case=True)


def by_substring(selection: Selection, folder: str, file: str) -> Answer:
    """The same for a runner that looks under its working folder for paths that hold one of its operands."""
    paths = [path for path in selection.paths if path != folder]
    words = [*(posixpath.relpath(path, folder) for path in paths), *operands(selection)]
    if not file or not words:
        return (holds(folder, file) if file else None) if selection.paths or words else True
    inside = posixpath.relpath(file, folder).lower()
    # A line number picks some of a file's tests.
    numbered = {word.rpartition(":")[0].lower() for word in words if re.search(r":\d++$", word)}
    found = ((None if word in numbered else True) if word in inside else False for word in map(str.lower, words))
    return all_of([holds(folder, file), any_of(found)])
