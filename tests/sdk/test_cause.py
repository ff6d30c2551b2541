from clawd_wrap.api import Cause, Frame, Reader, on
from clawd_wrap.sdk.cause import MESSAGE_LIMIT, REPORT_LIMIT, cause_of
from clawd_wrap.testing import read


class Sprout(Reader):
    boss = "SPROUT"
    wake = start = r"sprout"
    failure = r"wilted (?P<name>.+)"
    summary = r"(?P<total>\d+) seeds, (?P<failed>\d+) wilted"

    @on(r"why (\S+) (\S+):(\d+) (.+)")
    def why(self, match):
        self.run.explain(match[1], match[4], [(match[2], int(match[3]))], [match[0]])

    @on(r"no bed (\S+): (.+)")
    def no_bed(self, match):
        self.run.fail_to_load(match[1], match[2])

    @on(r"too dry")
    def too_dry(self, match):
        self.run.gated = True


def test_a_failure_may_be_explained_before_it_is_named():
    outcome = read("sprout\nwhy a bed.py:3 no water\nwilted a\nwilted b\n2 seeds, 2 wilted\n", readers=[Sprout])
    causes = [failure.cause for failure in outcome.failures]
    assert causes == [Cause("no water", (Frame("bed.py", 3),), "why a bed.py:3 no water"), None]


def test_a_part_that_does_not_load_is_no_pass_and_no_failing_test():
    outcome = read("sprout\nno bed east: frost\n2 seeds, 0 wilted\n", readers=[Sprout])
    assert (outcome.verdict, outcome.failures, outcome.complete) == ("crashed", (), False)
    assert [(part.name, part.cause.message) for part in outcome.unloaded] == [("east", "frost")]


def test_a_failed_gate_is_no_pass_though_every_test_ran():
    outcome = read("sprout\n2 seeds, 0 wilted\ntoo dry\n", readers=[Sprout])
    assert (outcome.verdict, outcome.gated, outcome.complete) == ("crashed", True, True)


def test_the_frames_of_libraries_are_dropped():
    files = [".venv/lib/python3.11/site-packages/a.py", "node:internal/x", "src/vendors.py", "web\\node_modules\\b.js"]
    assert cause_of("", [(file, 1) for file in files]).frames == (Frame("src/vendors.py", 1),)


def test_a_long_cause_is_cut_and_its_report_keeps_both_ends():
    cause = cause_of("a\n  b " * 1000, report=["first", *["middle"] * 5000, "last"])
    assert (cause.message[:7], len(cause.message)) == ("a b a b", MESSAGE_LIMIT)
    assert (cause.report[:5], cause.report[-4:]) == ("first", "last")
    assert len(cause.report) < REPORT_LIMIT + 10
