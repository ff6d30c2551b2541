import json

import pytest

from tests.support.ci_logs import outcome_of, scan

OPENING = [
    {"protocolVersion": "0.1.1", "type": "start"},
    {"suite": {"id": 0, "path": "test/cart_test.dart"}, "type": "suite"},
]
TRACE = "package:matcher/expect.dart 3:1  expect\npackage:shop/cart.dart 2:3  total\ntest/cart_test.dart 9:5  main"


def started(number, name):
    return {"test": {"id": number, "name": name, "suiteID": 0, "line": 7}, "type": "testStart"}


def ended(number, result="success", **more):
    return {"testID": number, "result": result, **more, "type": "testDone"}


def error(number):
    return {"testID": number, "error": "Bad state: no tax", "stackTrace": TRACE, "type": "error"}


def done(success):
    return {"success": success, "type": "done"}


def events(*own):
    return b"Resolving dependencies...\n" + "\n".join(map(json.dumps, [*OPENING, *own])).encode()


LOADED = started(1, "loading test/cart_test.dart"), ended(1, hidden=True)
OK = started(2, "cart ok"), ended(2)


def test_names_counts_and_causes():
    red = started(3, "cart adds"), started(4, "later"), error(3), ended(4, skipped=True), ended(3, "error")
    outcome = outcome_of(events(*LOADED, *OK, *red, done(False)))
    assert (outcome.boss, outcome.failed, outcome.passed, outcome.skipped, outcome.complete) == ("DART", 1, 1, 1, True)
    (failure,) = outcome.failures
    assert failure[:3] == ("cart adds", "test/cart_test.dart", 7)
    assert failure.cause[:2] == ("Bad state: no tax", (("lib/cart.dart", 2), ("test/cart_test.dart", 9)))


@pytest.mark.parametrize(
    ("own", "verdict"),
    [
        ((*OK, done(True)), "passed"),
        ((*OK, error(2), done(False)), "failed"),
        ((*OK, LOADED[0], error(1), ended(1, "error"), done(False)), "crashed"),
        ((*OK, done(False)), "crashed"),
        (OK, "crashed"),
    ],
)
def test_verdicts(own, verdict):
    assert outcome_of(events(*own)).verdict == verdict


def test_a_flutter_project_meets_its_own_boss(project):
    log = events(*OK, done(True))
    assert [(run.outcome.boss, run.own_spelling) for run in scan(log, "flutter test")] == [("FLUTTER", True)]
    (project / "pubspec.yaml").write_text("dependencies:\n  flutter:\n    sdk: flutter\n")
    assert outcome_of(log).boss == "FLUTTER"
