"""Rerunning single tests of unittest, Django, nose and nose2."""

import glob
import posixpath
import re
from collections.abc import Sequence

from clawd_runners.python.django import DJANGO
from clawd_runners.python.nose import NOSE
from clawd_runners.python.nose2 import NOSE2
from clawd_runners.python.unittest import UNITTEST
from clawd_runners.python.unittest_names import FIXTURE, without_case
from clawd_wrap.api import Arguments, Failure, Invocation, hookimpl


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if boss not in _RERUNS or invocation.boss != boss or not all(failure.name for failure in failures):
        return None
    arguments = _RERUNS[boss](invocation, failures)
    return [[*invocation.argv[: invocation.arguments_at], *arguments]] if arguments else None


def _for_unittest(invocation: Invocation, failures: Sequence[Failure]) -> list[str]:
    return [*Arguments.of(UNITTEST, invocation).without("-k", "--failfast"), "-v", *_patterns(failures)]


def _for_django(invocation: Invocation, failures: Sequence[Failure]) -> list[str]:
    return [*Arguments.of(DJANGO, invocation).without("-k", "--failfast"), "--verbosity=2", *_patterns(failures)]


def _patterns(failures: Sequence[Failure]) -> list[str]:
    """A pattern also works where discovery found the module. Without a star, -k would match any longer name."""
    return [word for pattern in dict.fromkeys(map(_pattern, failures)) for word in ("-k", pattern)]


def _pattern(failure: Failure) -> str:
    if failure.name.endswith(".py"):
        return f"*{glob.escape(posixpath.basename(_module_path(failure.name)))}.*"
    test = without_case(failure.name)
    if FIXTURE.search(test):
        return f"*{FIXTURE.sub('', test)}.*"
    is_cut_short = failure.name[len(test) :].startswith("(")
    return f"*{glob.escape(test)}{'(*' if is_cut_short else ''}"


def _module_path(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__")


def _for_nose2(invocation: Invocation, failures: Sequence[Failure]) -> list[str]:
    given = Arguments.of(NOSE2, invocation)
    names = [_dotted(failure) or _module_path(_file(failure)).replace("/", ".") for failure in failures]
    if not all(re.fullmatch(r"\w[\w.:]*+", name) for name in names):
        return []
    return [*dict.fromkeys(names), *given.without_selection("--fail-fast"), *given.spelt("--start-dir"), "-v"]


def _for_nose(invocation: Invocation, failures: Sequence[Failure]) -> list[str]:
    given = Arguments.of(NOSE, invocation)
    names = [_with_colon(failure) for failure in failures]
    if not all(names) or any(name.startswith("-") for name in names):
        return []
    return [*given.without_selection("--stop"), *given.spelt("--where"), "-v", *dict.fromkeys(names)]


def _with_colon(failure: Failure) -> str:
    """nose wants one after the module, whose end a name does not show unless by a class's capital."""
    if not (dotted := _dotted(failure)):
        return _file(failure)
    parts = dotted.split(".")
    has_no_test = FIXTURE.search(without_case(failure.name))
    at = next((at for at, part in enumerate(parts) if at and part[:1].isupper()), len(parts) - (not has_no_test))
    return f"{'.'.join(parts[:at])}:{'.'.join(parts[at:])}".removesuffix(":")


def _dotted(failure: Failure) -> str:
    """Empty for a file, and for a test that is known only by its description."""
    test = without_case(failure.name)
    is_dotted = re.fullmatch(r"\w++(?>(?:\.\w++)+)(?::\d++)?", test) and not test.endswith(".py")
    return FIXTURE.sub("", test) if is_dotted else ""


def _file(failure: Failure) -> str:
    return failure.name if failure.name.endswith(".py") else failure.file or ""


_RERUNS = {UNITTEST.boss: _for_unittest, DJANGO.boss: _for_django, NOSE.boss: _for_nose, NOSE2.boss: _for_nose2}
