"""Rerunning and showing single pytest tests."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise

from clawd_runners._selecting import holds
from clawd_runners._shared import split_before
from clawd_runners._volatile_names import is_masked, masked
from clawd_runners.python.hatch import HATCH
from clawd_runners.python.nox import NOX
from clawd_runners.python.pytest import PYTEST
from clawd_runners.python.pytest_output import SUGAR_PROGRESS
from clawd_runners.python.pytest_reports import title_of, without_subtest
from clawd_runners.python.tox import TOX
from clawd_wrap.api import Arguments, Failure, Invocation, hookimpl, untwinned

_DROPPED = ("--exitfirst", "--maxfail", "--pyargs", "--cov-fail-under", "--verbosity")
# The ledger clears a test that a filtered run names as passed.
_NAME_PASSES = "--verbosity=1"
_ENVIRONMENTS = {"TOX": (TOX, ("-e", "-m", "-f")), "NOX": (NOX, ("--sessions", "--keywords", "--tags"))}
_TITLE = re.compile(r"[_―]++ (?!_ )(?:ERROR at \w+ of |\[doctest\] )?(.*) [_―]++$")
_REPORT_END = re.compile(rf"{_TITLE.pattern}|=+ [a-zA-Z\d].* =+$|\d+ failed.* in [\d.]+s|{SUGAR_PROGRESS}")


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss != PYTEST.boss or not all(failure.name for failure in failures):
        return None
    arguments = _arguments(invocation, list(dict.fromkeys(_node_id(failure.name) for failure in failures)))
    return [[*invocation.argv[: invocation.arguments_at], *arguments]] if arguments else None


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != PYTEST.boss:
        return None
    name = untwinned(failure.name)[0]
    wanted = title_of(name) or f"ERROR collecting {name}"
    titles = ((at, masked(title[1])) for at, line in enumerate(lines) if (title := _TITLE.match(line)))
    reports = [_report_at(lines, at) for at, title in titles if wanted in (title, without_subtest(title))]
    # Titles do not say which file they are about; tracebacks do. Subtests and a teardown have reports of their own.
    place = re.compile(rf"(?:\S*/)?{re.escape((failure.file or '').lstrip('./'))}:\d")
    in_file = [report for report in reports if any(map(place.match, report))]
    return [line for report in in_file or reports[:1] for line in report] or None


def _report_at(lines: Sequence[str], start: int) -> list[str]:
    end = next((at for at in range(start + 1, len(lines)) if _REPORT_END.match(lines[at])), len(lines))
    return "\n".join(lines[start:end]).rstrip().split("\n")


def _arguments(invocation: Invocation, tests: list[str]) -> list[str] | None:
    if invocation.boss == PYTEST.boss:
        return _for_pytest(invocation.argv[invocation.arguments_at :], tests)
    if invocation.boss == HATCH.boss and (given := Arguments.of(HATCH, invocation)).verb:
        kept = given.without_selection(*_DROPPED) + given.spelt("-m", "--python", "--include", "--exclude")
        return [*kept, _NAME_PASSES, *tests]
    if invocation.boss not in _ENVIRONMENTS:
        return None
    launcher, choosing = _ENVIRONMENTS[invocation.boss]
    given = Arguments.of(launcher, invocation)
    own, _ = split_before(given.words)
    # Unless the user chose the environments or gave arguments, these would also go to linters and builds.
    is_safe = given.has(*choosing) or given.forwarded
    return [*own, "--", *_for_pytest(given.forwarded, tests)] if is_safe else None


def _for_pytest(words: Sequence[str], tests: list[str]) -> list[str]:
    """-m stays, since it may overrule a configured one that leaves these tests out."""
    files = {test.partition("::")[0] for test in tests}
    given = Arguments(PYTEST._replace(options=" ".join([PYTEST.options, *_project_options(words, files)])), words)
    kept = [*given.without_selection(*_DROPPED), *given.spelt("-m"), _NAME_PASSES]
    if not _has_root_elsewhere(given, files):
        return [*kept, *tests]
    functions = dict.fromkeys(test.partition("[")[0].rpartition("::")[2] for test in tests)
    keywords = ["-k", " or ".join(functions)] if all(map(str.isidentifier, functions)) else []
    return [*kept, *keywords, *given.operands]


def _project_options(words: Sequence[str], files: set[str]) -> list[str]:
    """The options of a conftest or a plugin that seem to take a value: the next word is no place of tests."""
    return [
        f"{option}="
        for option, word in pairwise(words)
        if re.fullmatch(r"--\w[\w-]*+", option)
        and option not in PYTEST.option_table
        and not re.search(r"^-|^(?:\./)?tests?/|\.py$|\.py::", word)
        and not any(holds(posixpath.normpath(word), file) for file in files)
    ]


def _has_root_elsewhere(given: Arguments, files: set[str]) -> bool:
    """pytest then prints each file as if it were under that root, where it is not."""
    roots = given.values("--rootdir") or [posixpath.dirname(file) for file in given.values("--config-file")]
    root = posixpath.normpath(roots[-1]) if roots else "."
    places = [posixpath.normpath(word.partition("::")[0]) for word in given.operands]
    return root != "." and any(holds(root, file) and not any(holds(one, file) for one in places) for file in files)


def _node_id(name: str) -> str:
    """Without xdist's group, or parameters that were cut short or differ in every run."""
    name = re.sub(r"@[\w-]+$", "", untwinned(name)[0])
    file, mark, test = name.partition("::")
    if file.startswith(("-", "@")):  # pytest would take it for an option, or for a file of options
        file = f"./{file}"
    return file + mark + (test if test.endswith("]") and not is_masked(test) else test.partition("[")[0])
