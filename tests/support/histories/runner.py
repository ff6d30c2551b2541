"""What pytest does and prints on the shop, without the half second that starting it takes."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from tests.support.histories.shop import TESTS, file_of

_MARKS = {"passed": ".", "failed": "F", "skipped": "s"}


class Command(NamedTuple):
    path: str = ""
    """A file or one test."""
    keyword: str = ""
    flag: str = ""
    """One of -x, -v and --lf."""
    interrupt_after: int | None = None

    @property
    def argv(self):
        keyword = ["-k", self.keyword] if self.keyword else []
        return ["pytest", *filter(None, [self.flag, *keyword, self.path])]

    @property
    def is_whole(self):
        return not (self.path or self.keyword or self.flag == "--lf")


class Session(NamedTuple):
    results: dict[str, str]
    """Of the tests that were reached: "passed", "failed" or "skipped"."""
    errors: list[str]
    """The files that did not load."""
    deselected: int = 0
    stopped: str = ""
    """The banner that says why it ended early."""

    def named(self, result):
        return {test for test, each in self.results.items() if each == result}

    @property
    def interrupted(self):
        return self.stopped == "KeyboardInterrupt"

    @property
    def exit(self):
        if self.errors or self.interrupted:
            return 2
        return 1 if self.named("failed") else 0 if self.results else 5


def play(code, command, last_failed, is_lucky):
    """Updates `last_failed`, as pytest does its cache."""
    files = [file_of(command.path)] if command.path else code.test_files
    tests = [test for file in files for test in TESTS if file_of(test) == file and code.state(test) != "absent"]
    for file in filter(code.loads, last_failed.intersection(files)):
        last_failed.remove(file)
        last_failed.update(test for test in tests if file_of(test) == file)
    if errors := [file for file in files if not code.loads(file)]:
        last_failed.update(errors)
        return Session({}, errors, stopped=f"Interrupted: {_errors(len(errors))} during collection")
    tests = [test for test in tests if "::" not in command.path or test == command.path]
    if command.flag == "--lf":
        tests = [test for test in tests if test in last_failed] or tests
    chosen = [test for test in tests if _matches(command.keyword, test)]
    results, stopped = {}, ""
    for test in chosen:
        if len(results) == command.interrupt_after:
            stopped = "KeyboardInterrupt"
            break
        state = code.state(test)
        passes = is_lucky() if state == "luck" else state == "pass"
        results[test] = "skipped" if state == "skip" else "passed" if passes else "failed"
        (last_failed.add if results[test] == "failed" else last_failed.discard)(test)
        if command.flag == "-x" and results[test] == "failed":
            stopped = "stopping after 1 failures"
            break
    return Session(results, [], len(tests) - len(chosen), stopped)


def output(session, command):
    summary = [f"FAILED {test} - assert False" for test, result in session.results.items() if result == "failed"]
    summary += [f"ERROR {file}" for file in session.errors]
    lines = [_banner("test session starts"), "collected some items", "", *_progress(session, command), ""]
    lines += [_banner("short test summary info"), *summary] if summary else []
    lines += [_banner(session.stopped, "!")] if session.stopped else []
    return "\n".join([*lines, _banner(f"{counts(session)} in 0.01s"), ""])


def counts(session):
    found = Counter(session.results.values()) + Counter(deselected=session.deselected)
    said = [f"{found[kind]} {kind}" for kind in ("failed", "passed", "skipped", "deselected") if found[kind]]
    return _errors(len(session.errors)) if session.errors else ", ".join(said) or "no tests ran"


def _errors(count):
    return f"{count} error" + "s" * (count > 1)


def _matches(keyword, test):
    if keyword.startswith("not "):
        return not _matches(keyword.removeprefix("not "), test)
    return any(word in test for word in keyword.split(" or "))


def _progress(session, command):
    if command.flag == "-v":
        return [f"{test} {result.upper():<30} [ 50%]" for test, result in session.results.items()]
    by_file = groupby(session.results, file_of)
    return [f"{file} {''.join(_MARKS[session.results[test]] for test in tests):<30} [ 50%]" for file, tests in by_file]


def _banner(text, sign="="):
    return f" {text} ".center(80, sign)
