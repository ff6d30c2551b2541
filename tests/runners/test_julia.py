from clawd_wrap.testing import read
from tests.support.recordings import recorded


def test_an_error_after_a_passing_table_is_a_crash():
    output = (
        "Test Summary: | Pass  Total\nfirst         |    2      2\nERROR: LoadError: UndefVarError: `x` not defined\n"
    )
    assert read(output).verdict == "crashed"


def test_failures_of_one_test_set_are_numbered():
    assert read(recorded("julia/two-tables-pty")).failing == ["sums", "throws", "sums #2"]
