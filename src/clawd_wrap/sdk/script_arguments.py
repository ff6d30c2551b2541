"""Arguments for a script whose runner is not known."""

import shlex
from collections.abc import Sequence

from clawd_wrap.sdk.options import table, tokens

_SELECT_NOTHING = table(
    option="""
    -v -vv -vvv -q -qq -s -x -ra -rA -rf -rfE -rs --verbose --quiet --silent --no-header --no-summary --showlocals
    --color --colors --no-color --no-colors --tb= --capture= --durations= --disable-warnings --nocapture --no-capture
    --reporter= --reporters= --test-reporter= --json --outputFile= --junitxml= --junit-xml= --noStackTrace --expand
    --coverage --no-coverage --collectCoverage --coverageReporters= --coverageDirectory= --code-coverage --cov=?
    --no-cov --cov-report= --cov-fail-under= --ci --run --single-run --no-watch --watchAll --runInBand
    --maxWorkers= --workers=
    --numprocesses= --no-cache --forceExit --detectOpenHandles --logHeapUsage --passWithNoTests --exit --progress
    --no-progress --bail --exitfirst --maxfail= --timeout= --testTimeout= --retries= -u --updateSnapshot --update
    --browsers= --headed --run-in-band --max-workers= --watch-all --collect-coverage --coverage-reporters=
    --coverage-directory= --output-file= --no-stack-trace --force-exit --detect-open-handles --log-heap-usage
    --pass-with-no-tests --test-timeout= --update-snapshot --singleRun --codeCoverage --retry= --no-watchman
    """
)
_RUN_NOTHING = frozenset(
    ("-h", "--help", "--version", "--list", "--listTests", "--list-tests", "--collect-only", "--co")
)
_STOP_EARLY = frozenset(("-x", "--bail", "--exitfirst", "--maxfail"))


def runs_nothing(words: Sequence[str]) -> bool:
    return not _RUN_NOTHING.isdisjoint(words)


def stops_early(words: Sequence[str]) -> bool:
    return any(word.partition("=")[0] in _STOP_EARLY for word in words)


def passed_on(words: Sequence[str]) -> list[str]:
    """At most one filter, because without the runner's grammar the order of the words may matter."""
    narrowing = [
        word
        for token in tokens([word for word in words if word not in ("--", "--watch=false")], _SELECT_NOTHING, False)
        if token.role != "option"
        for word in (token.name, token.value)
        if word is not None
    ]
    return [shlex.join(narrowing)] if narrowing else []
