import pytest

from clawd_runners.go import go_selected
from clawd_runners.python import pytest_selected, unittest_selected
from clawd_wrap.api import Failure
from clawd_wrap.cmdline.detect import detect_line


def picks(plugin, boss, command, failure):
    (invocation,) = detect_line(command)
    paths = tuple(path for path in invocation.selection.paths if path != ".")
    return plugin.clawd_selected(boss, invocation.selection._replace(paths=paths), ".", [failure]).get(failure.name)


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("pytest tests/test_a.py::Cart::test_tax", True),
        ("pytest tests/test_a.py::Cart b.py", True),
        ("pytest 'tests/test_a.py::Cart::test_tax[2]'", False),
        ("pytest tests/test_a.py::Cart::test_ta", False),
        ("pytest tests b.py::test_b", True),
        ("pytest other -k tax", False),
        ("pytest -k 'TAX and (cart or slow)'", True),
        ("pytest -k 'not tax'", False),
        ("pytest -k 'not test_ship'", True),
        ("pytest -k 'not slow'", None),
        ("pytest -k '(tax'", None),
        ("pytest -k tax -k test_ship", None),
        ("pytest -m slow", None),
        ("pytest --lf", True),
        ("pytest --splits 2 --group 1", None),
        ("pytest --deselect tests/test_a.py::Cart", False),
        ("pytest --ignore tests", False),
        ("pytest --ignore other", True),
        ("PYTEST_ADDOPTS='-k test_ship' pytest", False),
        ("tox -- -k tax", True),
        ("hatch test -k tax", True),
    ],
)
def test_pytest(command, answer):
    failure = Failure("tests/test_a.py::Cart::test_tax[1]", "tests/test_a.py")
    assert picks(pytest_selected, "PYTEST", command, failure) is answer


@pytest.mark.parametrize(
    ("boss", "command", "answer"),
    [
        ("UNITTEST", "python -m unittest shop.test_a.Cart", True),
        ("UNITTEST", "python -m unittest shop.test_a.Cart.test_ship", False),
        ("UNITTEST", "python -m unittest shop", None),
        ("UNITTEST", "python -m unittest shop/test_a.py -k tax", True),
        ("UNITTEST", "python -m unittest -k '*Cart.test_tax'", True),
        ("UNITTEST", "python -m unittest -k Tax", False),
        ("UNITTEST", "python -m unittest discover -p 'check*.py'", False),
        ("DJANGO", "./manage.py test shop", True),
        ("DJANGO", "./manage.py test shop/", True),
        ("DJANGO", "./manage.py test shop --tag slow", None),
        ("NOSE2", "nose2 shop.test_b", False),
    ],
)
def test_unittest(boss, command, answer):
    failure = Failure("shop.test_a.Cart.test_tax (row=1)", "shop/test_a.py")
    assert picks(unittest_selected, boss, command, failure) is answer


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("./... -run Cart", True),
        ("./cart -run 'Cart/adds tax'", True),
        (". -run Cart", False),
        ("./... -run Cart/ship", False),
        ("./... -run 'Ship|Cart/(x|adds)'", True),
        ("./... -run Cart/adds/more", None),
        ("./... -run '(?i)cart'", None),
        ("./... -skip Cart", False),
        ("./... -skip Cart/ship", True),
        ("./... -short", None),
        (r"shop/cart '-run=^TestCart$/^adds_tax_\(1\)$'", True),
        ("shop/tax", False),
        ("shop/...", True),
    ],
)
def test_go(project, arguments, answer):
    (project / "go.mod").write_text("module shop\n")
    failure = Failure("shop/cart.TestCart/adds_tax_(1)", unit="shop/cart")
    assert picks(go_selected, "GO", f"go test {arguments}", failure) is answer


@pytest.mark.parametrize(("arguments", "answer"), [("", False), ("-bench . -run XXX", True), ("-bench Ship", False)])
def test_a_benchmark_runs_only_when_asked_for(arguments, answer):
    assert picks(go_selected, "GO", f"go test ./... {arguments}", Failure("m.BenchmarkTax", unit="m")) is answer
