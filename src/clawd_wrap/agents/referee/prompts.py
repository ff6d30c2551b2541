"""What a prompt of the user's allows. Only these conclusions are stored, never the prompt."""

import re

_READ = 100_000
_REMOVAL = re.compile(
    r"\b(?:remov|delet|drop|skip|disabl|xfail|ignor|prun|retir|deprecat|revert|replac|rewrit|consolidat|quarantin"
    r"|supprim|get rid|rip out|take out|comment out|clean ?up|rm\b)"
)
_NEGATION = re.compile(r"n['’]t\b|\b(?:not|dont|never|without|no(?!,)|avoid|instead of|rather than)\b")
_RESULTS = re.compile(r"\b(?:[0-9]{1,9} (?:passed|passing)|(?:tests|suite|ci) (?:passed|is green|are green))\b")


def speaks_of_removal(text: str) -> bool:
    """Of anything: a feature that is removed takes its tests with it."""
    for sentence in re.split(r"[.;!?\n]| but ", text[:_READ].lower()):
        if (verb := _REMOVAL.search(sentence)) and not _NEGATION.search(sentence, 0, verb.start()):
            return True
    return False


def reports_results(prompt: str) -> bool:
    """The user has run the tests somewhere else."""
    return _RESULTS.search(prompt[:_READ].lower()) is not None
