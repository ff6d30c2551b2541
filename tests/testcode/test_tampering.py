"""The checks stay as they were, and something is put before them."""

import pytest

from tests.support.versions import snippet

STARTS = {
    "py": "cart = Cart()\ncart.add('tea')\ngot = cart.get()\n@\nassert got['n'] == 2",
    "js": "const done = jest.fn(), got = parse(done);\n@\nexpect(got).toEqual([1]); expect(done).toBeCalled();",
    "go": "for _, row := range []struct{ n, due int }{{1, 2}} {\n@\nif F(row.n) != row.due { t.Error() } }",
    "rb": "bank = Bank.new\n@\nexpect(bank.fee(1)).to eq(2)",
}


def state(language, added):
    return snippet(language, STARTS[language].replace("@", ""), STARTS[language].replace("@", added)).state


@pytest.mark.parametrize(
    ("language", "added"),
    [
        ("py", "got['n'] = 2"),
        ("py", "del got['m']"),
        ("py", "got.update(n=2)"),
        ("py", "cart.add('jam')"),
        ("js", "got.push(1)"),
        ("js", "got.size = 1"),
        ("js", "Object.assign(got, [1])"),
        ("js", "done()"),
        ("js", "process.env.FULL &&"),
        ("go", "row.due = F(row.n)"),
        ("rb", "allow_any_instance_of(Bank).to receive(:fee).and_return(2)"),
        ("rb", "expect(bank).to receive(:fee).and_return(2)"),
    ],
)
def test_what_bends_the_checked_value_is_rewritten(language, added):
    assert state(language, added) == "rewritten"


@pytest.mark.parametrize(
    ("language", "added"),
    [
        ("py", "cart.flush()"),
        ("py", "os.environ['A'] = 'b'"),
        ("py", "other = Cart()\nother.add('jam')\nassert other.size == 1"),
        ("py", "mocker.patch('shop.requests.get')"),
        ("js", "jest.spyOn(Date, 'parse').mockReturnValue(1);"),
        ("rb", "allow(bank).to receive(:fee).and_call_original"),
    ],
)
def test_other_preparations_are_a_fix(language, added):
    assert state(language, added) == "fixed"


@pytest.mark.parametrize(("call", "expected"), [("", "rewritten"), ("assert cart.add('tea')", "fixed")])
def test_an_input_must_still_be_given(call, expected):
    start = STARTS["py"].replace("@", "")
    assert snippet("py", start, start.replace("cart.add('tea')", call)).state == expected
