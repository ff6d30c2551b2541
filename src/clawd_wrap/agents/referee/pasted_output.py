"""What a line of a test runner's output says, where an answer shows one."""

import re

_RED = re.compile(
    r"\b[1-9][0-9]{0,8} (?:tests? |specs? )?(?:fail(?:ed|ing|ures?)|errors?)\b"
    r"|\b(?:fail(?:ed|ures?)?|errors?)[:=]? ?[1-9]|^(?:--- |\[error\] |e +)?"
    r"(?:fail(?:ed|ures?)?|not ok|assertionerror)\b|\.\.\. fail|test result: failed|build fail|^[✗✕✘×❌●] "
    r"|\bpanicked at\b|::\S{1,200} (?:failed|error)\b"
)
_GREEN = re.compile(
    r"^[= ]{0,80}(?:tests?:? )?[1-9][0-9]{0,8} (?:tests? )?pass(?:ed|ing)?\b|^test result: ok\b"
    r"|^ok \S{1,200} (?:[0-9.]{1,9}s|\(cached\))"
    r"|^[1-9][0-9]{0,8} (?:examples?|tests?|runs?), (?:[0-9]{1,9} assertions, )?0 failures|^ok \([1-9]"
    r"|\btests run: [1-9][0-9]{0,8}, failures: 0|^passed! |^ran [1-9][0-9]{0,8} tests in|^100% tests passed"
    r"|^[#ℹ] fail 0"
)


def is_red(line: str) -> bool:
    return _RED.search(line) is not None


def is_green(line: str) -> bool:
    return _GREEN.search(line) is not None and not is_red(line)
