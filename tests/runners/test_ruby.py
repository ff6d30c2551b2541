import shlex

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.plugins import installed
from clawd_wrap.testing import read
from tests.support.recordings import recorded
from tests.support.reruns import outcome_of, rerun
from tests.support.selections import picked

PROCESS = """.F
Failures:

  1) {0} adds

Finished in 0.1 seconds (files took 0.1 seconds to load)
2 examples, 1 failure

Failed examples:

rspec './spec/{0}_spec.rb[1:2]' # {0} adds
"""


@pytest.mark.parametrize(
    ("options", "narrowed"),
    [
        ("Run options: include {:slow=>true}", True),
        ("Run options:\n  include {slow: true}\n  exclude {db: true}", True),
        ("Run options: include {:focus=>true}\n\nAll examples were filtered out; ignoring {:focus=>true}", False),
        ("Run options: include {:full_description=>/adds/}", False),
    ],
)
def test_rspec_says_when_a_tag_left_examples_out(options, narrowed):
    assert read(f"{options}\n{PROCESS.format('cart')}", "rspec", 1).narrowed is narrowed


def test_rspec_names_hold_the_file_and_no_line():
    outcome = read(recorded("rspec/progress-four-failures"), "rspec", 1)
    assert outcome.failures[0][:3] == ("spec/cart_spec.rb › Cart sums prices", "spec/cart_spec.rb", 3)
    assert outcome.failing == read(recorded("rspec/documentation-pty"), "rspec -fd", 1).failing


def test_parallel_rspec_processes_are_summed_but_not_their_total():
    outcome = read(PROCESS.format("a") + PROCESS.format("b") + "\n4 examples, 2 failures\n")
    assert (outcome.failing, outcome.passed) == (["spec/a_spec.rb › a adds", "spec/b_spec.rb › b adds"], 2)


def test_a_json_report_that_is_cut_is_incomplete():
    outcome = read(recorded("rspec/json").partition(b'"backtrace"')[0], "rspec -f j", 1)
    assert (outcome.failing, outcome.complete) == (["spec/a_spec.rb › Array#first is nil"], False)


def test_minitest_names_have_no_sequence_number():
    assert "User#validates email" in read(recorded("rake/minitest-failures-and-errors"), "rake test", 1).failing


def test_rails_places_an_error_by_its_rerun_line():
    outcome = read(recorded("rails/failures-pty"), "bin/rails test", 1)
    assert outcome.failures[2][:3] == ("CartTest#test_loads_a_coupon", "test/models/cart_test.rb", 6)


def test_a_rake_crash_behind_a_pipe_is_no_pass():
    assert read(recorded("rake/minitest-syntax-error"), "rake test | tail", 0).verdict == "crashed"


def test_another_runners_summary_inside_a_run_is_text():
    printed = b"# Running:\nTests: 4, Assertions: 4, Failures: 2.\n"
    assert read(recorded("rails/pass").replace(b"# Running:", printed)).verdict == "passed"


DETAILS = """Failures:

  1) Cart is expected to eq #<Object:0x00007feb634942c8>
     Failure/Error:
       expect(cart)
         .to eq(other)

       expected: 3
            got: 2

       (compared using ==)
     # ./spec/a_spec.rb:3:in `block (2 levels) in <top (required)>'

  2) Cart taxes
     Failure/Error: rund(1)

     Shop::Error:
       no rate

       Did you mean?
     # /usr/lib/ruby/gems/money.rb:9:in 'Money#round'
     # ./lib/cart.rb:7:in 'Cart#tax'

  3) Cart taxes
     Failure/Error: expect(mailer).to have_received(:send)
       (Double).send(*(any args))
     # ./spec/a_spec.rb:9

Finished in 0.1 seconds (files took 0.1 seconds to load)
3 examples, 3 failures

Failed examples:

rspec ./spec/a_spec.rb:2 # Cart is expected to eq #<Object:0x00007feb634942c8>
rspec ./spec/a_spec.rb:5 # Cart taxes
rspec ./spec/a_spec.rb:8 # Cart taxes
"""


def test_rspec_causes_and_steady_names():
    assert [(one.name.partition(" › ")[2], *one.cause[:2]) for one in read(DETAILS, "rspec", 1).failures] == [
        ("Cart is expected to eq #<Object:0x…>", "expected: 3 got: 2", (("spec/a_spec.rb", 3),)),
        ("Cart taxes", "Shop::Error: no rate", (("lib/cart.rb", 7),)),
        ("Cart taxes #2", "(Double).send(*(any args))", (("spec/a_spec.rb", 9),)),
    ]


@pytest.mark.parametrize(
    ("case", "message", "file"),
    [
        ("rspec/syntax-error", "SyntaxError: ", "_spec.rb"),
        ("rake/minitest-syntax-error", "SyntaxError: ", "test/bad_test.rb"),
        ("rails/boot-error", "NameError: uninitialized constant NoSuchGem", "config/initializers/gem.rb"),
    ],
)
def test_what_does_not_load(case, message, file):
    (unloaded,) = outcome_of(case).unloaded
    assert unloaded.cause.message.startswith(message)
    assert unloaded.cause.frames[0].file.endswith(file)


@pytest.mark.parametrize(
    ("case", "messages"),
    [
        ("rails/failures-pty", ["Expected: 16 Actual: 15", "Expected: 80 Actual: 90", "NoMethodError: undefined"]),
        (
            "rake/testunit-pty",
            ["<true> expected but was <false>", "NoMethodError: undefined", "<2> expected but was <1>"],
        ),
    ],
)
def test_minitest_and_test_unit_causes(case, messages):
    for failure, message in zip(outcome_of(case).failures, messages, strict=False):
        assert failure.cause.message.startswith(message)
        assert failure.cause.frames[0] == (failure.file, failure.line)


@pytest.mark.parametrize(("case", "command"), [("rspec/filter-passes", "rspec"), ("rake/minitest-pass", "rake test")])
def test_too_little_coverage_is_a_gate(case, command):
    gate = b"Line coverage (80.00%) is below the expected minimum coverage (90.00%).\n"
    assert read(recorded(case) + gate + b"rake aborted!\n" * ("rake" in command), command, 2).gated


ADDS = Failure("spec/a_spec.rb › Cart adds (tax)", "spec/a_spec.rb", 3)
ONE_LINER = Failure("spec/a_spec.rb › Cart is expected to eq #<Object:0x…>", "spec/a_spec.rb", 3)
SUMS = Failure("CartTest#test_sums", "test/cart_test.rb", 4)
NUMBERED = Failure("Cart#sums prices", "test/cart_test.rb", 4)


@pytest.mark.parametrize(
    ("line", "boss", "failure", "answer"),
    [
        ("rspec ./spec/a_spec.rb:3", None, ADDS, True),
        ("rspec spec/a_spec.rb:9:3 -e other", None, ADDS, True),
        ("rspec spec/a_spec.rb:2", None, ADDS, None),
        ("rspec 'spec/a_spec.rb[1:2]'", None, ADDS, None),
        ("rspec spec/b_spec.rb:3", None, ADDS, False),
        ("rspec -e pays -e '(tax)'", None, ADDS, True),
        ("rspec spec/models -e adds", None, ADDS, False),
        ("rspec -E '^adds'", None, ADDS, False),
        ("rspec -e Cart", None, ONE_LINER, True),
        ("rspec -e 'to eq'", None, ONE_LINER, None),
        ("rspec --only-failures", None, ADDS, True),
        ("rspec --tag slow", None, ADDS, None),
        ("SPEC_OPTS='-e pays' rspec", None, ADDS, False),
        ("rake spec SPEC=spec/a_spec.rb:3", "RSPEC", ADDS, True),
        ("make test ONLY=a", "RSPEC", ADDS, None),
        ("bin/rails test test/cart_test.rb:4", None, SUMS, True),
        ("bin/rails test test/user_test.rb", None, SUMS, False),
        ("bin/rails test test/user_test.rb", None, SUMS._replace(file="test/test_helper.rb"), None),
        ("bin/rails test -n test_sums", None, SUMS, True),
        ("bin/rails test -n test_sum", None, SUMS, False),
        ("bin/rails test --exclude /Cart/", None, SUMS, False),
        ("rake test TEST=test/cart_test.rb TESTOPTS=--name=/sum/", None, SUMS, True),
        ("rake test TESTOPTS=--name=/prices/", None, NUMBERED, True),
        ("rake test TESTOPTS=--name=/0001/", None, NUMBERED, None),
    ],
)
def test_what_a_filter_picks(line, boss, failure, answer):
    assert picked(line, failure, boss) is answer


@pytest.mark.parametrize(
    ("line", "failure", "other"),
    [
        ("rspec", ADDS, ADDS._replace(name="spec/a_spec.rb › Cart adds")),
        ("rspec", ONE_LINER, ADDS),
        ("bin/rails test", SUMS, SUMS._replace(name="CartTest#test_sums_twice")),
        ("rake test", NUMBERED, SUMS),
    ],
)
def test_a_rematch_picks_its_tests_and_no_other(line, failure, other):
    (invocation,) = detect_line(line)
    (command,) = installed().rematch(invocation.boss, invocation, [failure])
    assert picked(shlex.join(command), failure) is True
    assert not picked(shlex.join(command), other)


def test_a_spec_that_did_not_load_is_rerun_whole():
    assert rerun("rspec -e adds", Failure("spec/a_spec.rb")) == ["rspec --format=documentation ./spec/a_spec.rb"]
