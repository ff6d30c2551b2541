"""Many JavaScript tools take every option both in camel case and with dashes."""

import re

from clawd_wrap.api import Command

_OPTION_FIELDS = ("options", "filters", "variants", "paths", "idle", "fail_fast", "keep_going", "chdir")


def in_both_cases(command: Command) -> Command:
    """The command with `--only-changed` wherever it declares `--onlyChanged`, and the other way round."""
    return command._replace(**{field: _respelt(getattr(command, field)) for field in _OPTION_FIELDS})  # type: ignore[arg-type]


def _respelt(declared: str) -> str:
    return re.sub(r"--[\w.-]++", lambda option: "|".join([*_others(option[0]), option[0]]), declared)


def _others(option: str) -> set[str]:
    dashed = re.sub(r"[A-Z]", lambda letter: f"-{letter[0].lower()}", option)
    camel = re.sub(r"(?<=\w)-([a-z])", lambda letter: letter[1].upper(), option)
    return {dashed, camel} - {option}
