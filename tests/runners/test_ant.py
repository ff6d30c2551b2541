import pytest

from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.testing import read
from tests.support.reruns import outcome_of

LAUNCHER = """     [java] Failures (1):
     [java]   JUnit Jupiter:CartTest:adds()
     [java]     MethodSource [className = 'shop.CartTest', methodName = 'adds', methodParameterTypes = '']
     [java]     => java.lang.IllegalStateException: no connection
     [java]        shop.Cart.save(Cart.java:4)
     [java]
     [java] Test run finished after 14 ms
     [java] [         0 containers failed     ]
     [java] [         1 tests aborted         ]
     [java] [         3 tests successful      ]
     [java] [         1 tests failed          ]
BUILD FAILED
"""


@pytest.mark.parametrize("case", ["brief-formatter", "plain-formatter-and-summary"])
def test_every_formatter_gives_the_same_names_and_causes(case):
    outcome = outcome_of(f"ant/{case}")
    assert outcome.failing == ["shop.CartTest.totals", "shop.CartTest.persists", "shop.DbTest"]
    assert outcome.failures[1].cause[:2] == (
        "java.lang.IllegalStateException: no connection",
        (("shop/Cart.java", 4), ("shop/CartTest.java", 6)),
    )
    assert (outcome.complete, outcome.unreached) == (True, ("shop.DbTest.",))
    assert outcome.skipped_names == {"shop.CartTest.later"}


def test_halting_leaves_the_run_incomplete():
    assert not outcome_of("ant/halts-on-failure").complete


def test_the_console_launcher():
    outcome = read(LAUNCHER)
    assert (*outcome[:5], outcome.failing) == ("ANT", "failed", 1, 3, 1, ["shop.CartTest.adds"])
    assert outcome.failures[0].cause[:2] == ("java.lang.IllegalStateException: no connection", (("shop/Cart.java", 4),))


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("[junit] Running A\n[junit] Tests run: 2, Failures: 0, Errors: 0, Time elapsed: 1 sec", ("passed", 0, 2)),
        ("[junit] Test shop.A FAILED\n[junit] Test shop.B FAILED (crashed)", ("failed", 2, None)),
        ("[testng] FAILED: adds\n[testng] Total tests run: 5, Failures: 1, Skips: 1", ("failed", 1, 3)),
    ],
)
def test_a_successful_build_is_judged_by_its_tests(output, expected):
    assert read(f"{output}\nBUILD SUCCESSFUL\n")[1:4] == expected


def test_a_compile_error():
    output = "    [javac] /src/Cart.java:3: error: ';' expected\nBUILD FAILED\n/build.xml:4: Compile failed; see\n"
    assert read(output, "ant test", 1).unloaded[0].cause[:2] == ("';' expected", (("/src/Cart.java", 3),))


@pytest.mark.parametrize(
    ("line", "partial"), [("ant clean test -Dv=1", [False]), ("ant test -D test.name=A", [True]), ("ant jar", [])]
)
def test_commands(line, partial):
    assert [each.partial for each in detect_line(line)] == partial


def test_a_summary_alone_names_the_class():
    output = "[junit] Running a.B\n[junit] Tests run: 3, Failures: 2, Errors: 0, Time elapsed: 1 sec\n"
    outcome = read(output + "[junit] Test a.B FAILED\n[INFO] BUILD SUCCESS\n")
    assert (outcome.failed, outcome.failing, outcome.complete) == (2, ["a.B"], True)
