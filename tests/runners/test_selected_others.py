"""What the filters of the shell, BEAM, Dart, Haskell, R and Zig runners and of build tools pick."""

import shlex

import pytest

from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.registry.plugins import installed
from tests.support.reruns import picks, rerun

FAILURES = {
    "BATS": Failure("sums [2] prices", "test/cart.bats", 4),
    "PROVE": Failure("t/cart.t › sums", "t/cart.t", 4),
    "EXUNIT": Failure("test sums prices (CartTest)", "test/cart_test.exs", 4),
    "REBAR3": Failure("cart_tests:sums_test/0"),
    "DART": Failure("cart sums prices", "test/cart_test.dart"),
    "CABAL": Failure("cart sums prices"),
    "STACK": Failure("cart sums prices"),
    "TESTTHAT": Failure("test-cart.R › sums", "test-cart.R"),
    "ZIG": Failure("cart.test.sums prices", "cart.zig"),
    "CTEST": Failure("cart_sums"),
    "MESON": Failure("unit - shop:sums"),
    "BAZEL": Failure("//cart:sums_test"),
}


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("bats -f ^sums test", True),
        ("bats -f ships test", False),
        ("bats -f sums other", False),
        ("bats -f sums .", None),
        (r"bats -f '\d' test", None),
        ("bats --negative-filter sums test", False),
        ("bats --filter-status failed test", True),
        ("bats --filter-tags slow test", None),
        ("prove --state=failed", True),
        ("prove --state=fresh", None),
        ("mix test test/cart_test.exs:4", True),
        ("mix test test/cart_test.exs:9", None),
        ("mix test test/user_test.exs:4", False),
        ("mix test --only 'test:test ships'", False),
        ("mix test --only slow", None),
        ("mix test --failed", True),
        ("mix test --stale", None),
        ("rebar3 eunit -m cart", True),
        ("rebar3 eunit -m user", None),
        ("dart test -n 'sums|ships' -N cart", True),
        ("dart test -n sums -N user", False),
        ("dart test -t slow", None),
        ("cabal test --test-options='--match \"/cart/sums prices/\"'", True),
        ("stack test --ta '-m ships'", False),
        ("stack test --ta '-p sums'", None),
        ("Rscript -e 'devtools::test(filter = \"^cart$\")'", True),
        ("Rscript -e 'devtools::test(filter = \"user\")'", False),
        ("Rscript -e 'devtools::test(filter = \"cart\", invert = TRUE)'", None),
        ("zig test cart.zig --test-filter sums", True),
        ("zig test cart.zig --test-filter ships", False),
        ("zig build test -Dtest-filter=sums", None),
        ("ctest -R ^cart -E slow", True),
        ("ctest -E sums", False),
        ("ctest -L unit", None),
        ("meson test 'su*'", True),
        ("meson test ships", False),
        ("bazel test //cart/...", True),
        ("bazel test //user:all", False),
        ("bazel test //cart:fast_tests", None),
    ],
)
def test_filters(line, answer):
    assert picks(line, FAILURES[detect_line(line)[0].boss]) is answer


@pytest.mark.parametrize("line", ["bats test", "mix test", "dart test", "ctest", "meson test", "bazel test //..."])
def test_a_rerun_picks_its_test(line):
    (invocation,) = detect_line(line)
    failure = FAILURES[invocation.boss]
    (command,) = installed().rematch(invocation.boss, invocation, [failure])
    assert picks(shlex.join(command), failure) is True


@pytest.mark.parametrize(
    ("line", "failure", "command"),
    [
        ("prove -l t", FAILURES["PROVE"], "prove -l t/cart.t"),
        ("mix test --failed", Failure("test/a_test.exs"), "mix test --trace test/a_test.exs"),
        ("bats -f sums test", Failure("test/a.bats"), "bats test"),
    ],
)
def test_a_whole_file_is_rerun(line, failure, command):
    assert rerun(line, failure) == [command]
