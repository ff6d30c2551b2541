from clawd_wrap.testing import read
from tests.support.recordings import recorded


def test_the_boss_is_not_bun_even_without_the_command():
    outcome = read(recorded("plugin/fail"))
    assert outcome[:4] == ("PLUGIN", "failed", 2, 1)
    assert outcome.failures[0][:2] == ("tests/a.test.ts > pet > is fed", "tests/a.test.ts")
    assert outcome.passed_names == {"tests/a.test.ts > pet > adds"}
