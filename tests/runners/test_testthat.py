from clawd_wrap.testing import read
from tests.support.recordings import recorded


def test_a_file_that_does_not_load_is_a_crash():
    output = "Error ('test-a.R:1:1'): (code run outside of `test_that()`)\n[ FAIL 1 | WARN 0 | SKIP 0 | PASS 3 ]\n"
    assert read(output, "Rscript -e 'devtools::test()'", 0).verdict == "crashed"


def test_reporters_agree_on_names():
    cases = ("two-expectations-pty", "check-reporter", "summary-reporter")
    names = {tuple(read(recorded(f"testthat/{case}")).failing) for case in cases}
    assert names == {("test-cart.R › sums prices", "test-cart.R › loads (a) coupon")}
