from clawd_wrap.testing import read
from tests.support.recordings import recorded

PROCESS = """.F
Failures:

  1) {0} adds

Finished in 0.1 seconds (files took 0.1 seconds to load)
2 examples, 1 failure

Failed examples:

rspec './spec/{0}_spec.rb[1:2]' # {0} adds
"""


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
