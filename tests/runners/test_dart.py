import pytest

from clawd_wrap.api import Failure
from clawd_wrap.testing import read
from tests.support.reruns import rerun

EXPANDED = """00:00 +0: loading test/cart_test.dart
00:00 +0: test/cart_test.dart: cart adds
00:00 +1: test/cart_test.dart: cart sums
00:00 +1 -1: test/cart_test.dart: cart sums [E]
  Expected: <16>
00:00 +1 -1: test/cart_test.dart: cart sums [E]
00:01 +1 ~1 -2: test/user_test.dart: cart sums [E]
00:01 +2 ~1 -2: Some tests failed.
"""
GITHUB = """✅ test/cart_test.dart: cart adds
::group::❌ test/cart_test.dart: cart sums (failed)
::endgroup::
::group::❌ test/user_test.dart: cart sums (failed)
::endgroup::
::error::2 tests passed, 2 failed, 1 skipped.
"""
COMPACT = "".join(f"\r{line}    " + "\n" * line.endswith(("]", ".")) for line in EXPANDED.splitlines())


@pytest.mark.parametrize("output", [EXPANDED, COMPACT, GITHUB], ids=["expanded", "compact", "github"])
@pytest.mark.parametrize(("command", "boss"), [("flutter test", "FLUTTER"), ("", "DART")])
def test_reporters_agree(output, command, boss):
    outcome = read(output, command, 1)
    assert outcome[:5] == (boss, "failed", 2, 2, 1)
    assert outcome.failing == ["cart sums", "cart sums #2"]
    assert outcome.failures[0].file == "test/cart_test.dart"


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        ("00:01 +5 ~1: All tests passed!", "passed"),
        ("🎉 1 test passed.", "passed"),
        ("00:01 +0 ~2: All tests skipped.", "empty"),
        ('No tests match regular expression "x".', "empty"),
        ("00:01 +0 -1: loading test/a_test.dart [E]\n00:01 +3 -1: Some tests failed.", "crashed"),
        ("00:01 +3: adds - did not complete [E]\n00:01 +3: Some tests failed.", "crashed"),
        ("00:01 +3: adds", "crashed"),
    ],
)
def test_verdicts(output, verdict):
    assert read(f"{output}\n").verdict == verdict


def test_the_cause_leaves_out_the_framework():
    output = """00:00 +0 -1: test/a_test.dart: sums [E]
  Bad state: no rate
  package:shop/tax.dart 3:5   rate
  package:matcher/src/expect.dart 9:1  expect
  test/a_test.dart 7:12       main.<fn>
00:00 +0 -1: Some tests failed.
"""
    (failure,) = read(output).failures
    assert failure.cause[:2] == ("Bad state: no rate", (("lib/tax.dart", 3), ("test/a_test.dart", 7)))
    assert failure.line == 7


def test_a_widget_test_is_explained_by_the_exception_above_it():
    output = """00:00 +0: taps
══╡ EXCEPTION CAUGHT BY FLUTTER TEST FRAMEWORK ╞══════
The following TestFailure was thrown running a test:
Expected: one widget

#4      main.<anonymous closure> (file:///app/test/a_test.dart:23:5)
00:01 +0 -1: taps [E]
  Test failed. See exception logs above.
00:01 +0 -1: Some tests failed.
"""
    assert read(output).failures[0].cause[:2] == ("Expected: one widget", (("/app/test/a_test.dart", 23),))


def test_a_file_that_does_not_compile():
    output = """00:00 +0 -1: loading test/a_test.dart [E]
  Failed to load "test/a_test.dart":
  lib/tax.dart:2:9: Error: Undefined name 'rund'.
00:00 +2 -1: Some tests failed.
"""
    (part,) = read(output).unloaded
    assert (part.name, *part.cause[:2]) == ("test/a_test.dart", "Error: Undefined name 'rund'.", (("lib/tax.dart", 2),))


def test_a_retry_that_passes_is_no_failure():
    outcome = read("00:00 +0: sums [E]\n  oh no\n  Retry: sums\n00:00 +1: All tests passed!\n")
    assert (outcome.verdict, outcome.retried) == ("passed", ("sums",))


def test_rerun():
    assert rerun("dart test -N old test", Failure("a (b)"), Failure("[VM] c")) == [
        r"dart test test --name ^(a \(b\)|c)$"
    ]
