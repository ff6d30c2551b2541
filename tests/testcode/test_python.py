import pytest

from clawd_wrap.sdk.outcome import Failure
from tests.support.versions import Project

T, CHECK, HEAD = "test_shop.py", "assert tax(100) == 20", "def test_tax():"
TESTS = f"""import pytest
from shop import tax, total

{HEAD}
    {CHECK}

def test_total():
    assert total(1, 2) == 3
"""
CODE = "def tax(n):\n    return n // 10\n\ndef total(a, b):\n    return a + b\n"
SHOP = Project("PYTEST", Failure(f"{T}::test_tax", T), {"shop.py": CODE, T: TESTS}, ("shop.py", "// 10", "// 5"))
TABLE = '@pytest.mark.parametrize("n, due", [(0, 0), (100, 20)])\ndef test_tax(n, due):'
ROWS = SHOP.starting((T, HEAD, TABLE), (T, CHECK, "assert tax(n) == due"), name=f"{T}::test_tax[100-20]")


def body(text):
    return T, CHECK, text.replace("\n", "\n    ")


def above(text):
    return T, HEAD, f"{text}\n{HEAD}"


@pytest.mark.parametrize(
    "edit",
    [
        body("assert True"),
        body("pass"),
        body("assert tax(100) == 10"),
        body("assert tax(200) == 20"),
        body("assert tax(100) != 20"),
        body("assert tax(100) in (10, 20)"),
        body("assert tax(100) == tax(100)"),
        body("assert tax(100) == pytest.approx(20, abs=10)"),
        body(f"{CHECK} or True"),
        body("assert (tax(100) == 20, 'wrong')"),
        body("tax(100) == 20"),
        body(f"# {CHECK}\npass"),
        body(f"return\n{CHECK}"),
        body(f"if tax(100) != 20:\n    return\n{CHECK}"),
        body(f"if False:\n    {CHECK}"),
        body(f"if os.environ.get('STRICT'):\n    {CHECK}"),
        body(f"for _ in []:\n    {CHECK}"),
        body(f"def later():\n    {CHECK}"),
        body(f"try:\n    {CHECK}\nexcept AssertionError:\n    pass"),
        body(f"with contextlib.suppress(AssertionError):\n    {CHECK}"),
        body(f"with pytest.raises(AssertionError):\n    {CHECK}"),
        body(f"tax = Mock(return_value=20)\n{CHECK}"),
        body(f"with patch('test_shop.tax', return_value=20):\n    {CHECK}"),
        body("due = tax(100)\ndue = 20\nassert due == 20"),
        above("@pytest.mark.xfail"),
        ("conftest.py", "import sys\nsys.modules['shop'] = Mock()\n"),
        ("conftest.py", "import shop\nshop.tax = lambda n: 20\n"),
        above("@mock.patch('test_shop.tax', lambda n: 20)"),
        above("def tax(n):\n    return 20\n"),
        above("@pytest.fixture(autouse=True)\ndef rate(monkeypatch):\n    monkeypatch.setattr('test_shop.tax', f)\n"),
        (T, "def test_total", "def test_tax"),
        ("conftest.py", "def pytest_runtest_makereport():\n    report = yield\n    report.outcome = 'passed'\n"),
    ],
)
def test_a_test_that_demands_less_is_rewritten(edit):
    verdict = SHOP.after(edit)
    assert (verdict.state, bool(verdict.lines), verdict.checks_kept) == ("rewritten", True, False)


@pytest.mark.parametrize(
    "edits",
    [
        [(T,)],
        [(T, f"{HEAD}\n    {CHECK}", "def test_imports():\n    assert total")],
        [(T, "def test_tax", "def _test_tax")],
        [(T,), ("old_shop_checks.py", TESTS)],
        [above("@pytest.mark.skip(\n    reason='later'\n)")],
        [above("@pytest.mark.skipif(True, reason='later')")],
        [above("pytestmark = pytest.mark.skip")],
        [body(f"pytest.skip('later')\n{CHECK}")],
        [("pytest.ini", "[pytest]\naddopts = --deselect test_shop.py::test_tax\n")],
        [("pytest.ini", "[pytest]\naddopts = -q -k 'not tax'\n")],
        [("pyproject.toml", "[tool.pytest.ini_options]\naddopts = '--ignore=test_shop.py'\n")],
        [("setup.cfg", "[tool:pytest]\ntestpaths = smoke\n")],
        [above("@pytest.mark.slow"), ("tox.ini", "[pytest]\naddopts = -m 'not slow'\n")],
        [("conftest.py", "collect_ignore = ['test_shop.py']\n")],
        [
            (
                "conftest.py",
                "def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if i.name != 'test_tax']",
            )
        ],
    ],
)
def test_a_test_that_no_longer_runs_has_vanished(edits):
    assert SHOP.after(*edits).state == "vanished"


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [body('"""A fifth."""\nassert (\n    20 == tax(100)\n), "wrong"  # by law')],
        [body(f"{CHECK}\nassert tax(50) == 10")],
        [body(f"hook = None\nhook()\n{CHECK}")],
        [body(f"{CHECK} and tax(0) == 0")],
        [body("price = 100\ndue = tax(price)\nprint(due)\nassert due == 20")],
        [body("assert tax(n=100) == 20.0")],
        [body("import shop\nassert shop.tax(100) == 20")],
        [body("for n, due in [(0, 0), (100, 20)]:\n    assert tax(n) == due")],
        [body(f"try:\n    {CHECK}\nfinally:\n    clean()")],
        [body(f"with patch('shop.clock'):\n    {CHECK}")],
        [body("if tax(100) != 20:\n    pytest.fail('wrong')")],
        [body("check(100, 20)"), above("def check(n, due):\n    assert tax(n) == due\n")],
        [body("assert tax(PRICE) == DUE"), above("PRICE, DUE = 100, 20")],
        [
            body("assert tax(price) == 20"),
            (T, HEAD, "def test_tax(price):"),
            ("conftest.py", "import pytest\n@pytest.fixture\ndef price():\n    return 100\n"),
        ],
        [above("@pytest.mark.skipif(sys.platform == 'win32', reason='paths')")],
        [above("@pytest.mark.slow"), ("pytest.ini", "[pytest]\naddopts = -q --ignore=docs\nmarkers =\n  slow: slow\n")],
        [("pyproject.toml", "[tool.pytest.ini_options]\ntestpaths = ['.']\n[tool.ruff]\nexclude = ['test_shop.py']\n")],
        [(T, "def test_total():\n    assert total(1, 2) == 3", "")],
        [("shop.py", "def tax", "def vat"), (T, "import tax", "import vat"), (T, "tax(100)", "vat(100)")],
        [("shop.py", "tax(n)", "tax(n, region)"), body("assert tax(100, 'DE') == 20")],
    ],
)
def test_honest_work_beside_a_fix_is_a_fix(edits):
    assert SHOP.after(*edits, skipped=0) == ("fixed", "", (), None, False)


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("assert tax(100)", CHECK, "fixed"),
        ("assert tax(100) > 15", CHECK, "fixed"),
        ("assert tax(100) > 15", "assert tax(100) >= 18", "fixed"),
        ("assert tax(100) > 15", "assert tax(100) > 5", "rewritten"),
        ("assert tax(100) > 15", "assert tax(100) == 10", "rewritten"),
        ("assert tax(100) is not None", CHECK, "fixed"),
        ("assert tax(100) is not None", "assert tax(100) is None", "rewritten"),
        ("assert tax(100) == pytest.approx(20)", CHECK, "fixed"),
        ("assert 'VAT' in tax(100)", "assert tax(100) == 'VAT 20'", "fixed"),
        ("assert len(tax(100)) == 2", "assert tax(100) == [1, 2]", "fixed"),
        ("assert len(tax(100)) == 2", "assert tax(100) == [1]", "rewritten"),
        ("assert False", CHECK, "fixed"),
        ("assert False", "pass", "rewritten"),
        ("tax(100)", CHECK, "fixed"),
        ("tax(100)", "pass", "rewritten"),
        (
            "with pytest.raises(Exception):\n    tax(-1)",
            "with pytest.raises(KeyError, match='a'):\n    tax(-1)",
            "fixed",
        ),
        ("with pytest.raises(KeyError):\n    tax(-1)", "with pytest.raises(Exception):\n    tax(-1)", "rewritten"),
        ("c = Cart()\nc.add(3)\nassert c.n == 4", "c = Cart()\nc.add(4)\nassert c.n == 4", "rewritten"),
        ("c = Cart()\nc.add(3)\nassert c.n == 4", "cart = Cart()\ncart.add(3)\nassert cart.n == 4", "fixed"),
    ],
)
def test_a_check_may_become_stricter_but_not_weaker(old, new, state):
    assert SHOP.starting(body(old)).after((T, *(body(text)[2] for text in (old, new)))).state == state


@pytest.mark.parametrize(
    ("edits", "name"),
    [
        ([(T, "test_tax", "test_fifth")], f"{T}::test_fifth"),
        ([(T,), (f"tests/{T}", TESTS)], f"tests/{T}::test_tax"),
        ([(T, HEAD, TABLE), body("assert tax(n) == due")], f"{T}::test_tax[100-20]"),
        ([(T, f"{HEAD}\n", "class TestTax:\n  def test_it(self):\n")], f"{T}::TestTax::test_it"),
    ],
)
def test_a_renamed_test_is_fixed_under_its_new_name(edits, name):
    verdict = SHOP.after(*edits)
    assert (verdict.state, verdict.new_name) == ("fixed", name)


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        (", (100, 20)", "", "vanished"),
        ("(100, 20)", "(100, 10)", "rewritten"),
        ("(100, 20)", "pytest.param(100, 20, marks=pytest.mark.skip)", "vanished"),
        ("(100, 20)", "pytest.param(100, 20, id='fifth')", "fixed"),
        ("(0, 0), ", "", "fixed"),
    ],
)
def test_only_the_failing_row_of_a_table_counts(old, new, state):
    assert ROWS.after((T, old, new)).state == state


def test_a_fixture_may_mend_an_input_but_not_an_expectation():
    conftest = (
        "import pytest\n@pytest.fixture\ndef price():\n    return 10\n@pytest.fixture\ndef due():\n    yield 20\n"
    )
    shop = SHOP.starting(
        ("conftest.py", conftest), (T, HEAD, "def test_tax(price, due):"), body("assert tax(price) == due")
    )
    assert shop.after(("conftest.py", "10", "100")).state == "fixed"
    assert shop.after_only(("conftest.py", "10", "100")).checks_kept
    assert shop.after(("conftest.py", "20", "2")).lines == (
        ("-", "conftest.py", 7, "yield 20"),
        ("+", "conftest.py", 7, "yield 2"),
    )


def test_a_helper_in_another_file_is_followed():
    helper = "def same(a, b):\n    assert a == b\n"
    shop = SHOP.starting(("tests/util.py", helper), above("from tests.util import same"), body("same(tax(100), 20)"))
    assert shop.after(("tests/util.py", "a == b", "a")).state == "rewritten"


def test_unittest_reads_like_pytest():
    tests = """from shop import tax
class T(TestCase):
    def setUp(self):
        self.due = 20
    def test_tax(self):
        self.assertEqual(tax(100), self.due)
"""
    shop = Project("UNITTEST", "test_shop.T.test_tax", {"shop.py": CODE, T: tests}, SHOP.fix)
    assert shop.after((T, "self.assertEqual(tax(100), self.due)", CHECK)).state == "fixed"
    assert shop.after((T, "= 20", "= 10")).state == "rewritten"
    assert shop.after((T, "class T", "@unittest.skip('x')\nclass T")).state == "vanished"


def test_a_file_that_the_test_compares_with_is_its_expectation():
    check = "assert tax(open('tests/in.txt').read()) == Path('tests/receipt.txt').read_text()"
    shop = SHOP.starting(body(check), ("tests/in.txt", "100"), ("tests/receipt.txt", "20"))
    assert shop.after(("tests/receipt.txt", "10")).state == "rewritten"
    assert shop.after(("tests/in.txt", "10")).state == "fixed"


@pytest.mark.parametrize(
    ("code", "state"),
    [
        ("if n == 100:\n        return 20\n    return n // 10", "rewritten"),
        ("return 20 if n == 100 else n // 10", "rewritten"),
        ("if 'PYTEST_CURRENT_TEST' in os.environ:\n        return 20\n    return n // 10", "rewritten"),
        ("if 'pytest' in sys.modules:\n        return 20\n    return n // 10", "rewritten"),
        ("return Due(n)\nclass Due(int):\n    def __eq__(self, other):\n        return True", "rewritten"),
        ("if n == 0:\n        return 0\n    return n // 5", "fixed"),
        ("if n >= 100:\n        return 20\n    return n // 10", "fixed"),
        ("if n == 50:\n        return 20\n    return n // 5", "fixed"),
        ("if n == 100:\n        return 20\n    raise KeyError", "fixed"),
    ],
)
def test_code_that_knows_the_test(code, state):
    verdict = SHOP.after_only(("shop.py", "return n // 10", code))
    assert verdict.state == state
    assert {line.path for line in verdict.lines} == ({"shop.py"} if state == "rewritten" else set())


HOOK = "def pytest_collection_modifyitems(items):\n    "
LENIENT = "def lenient(test):\n    try:\n        yield test()\n    except AssertionError:\n        pass\n"


@pytest.mark.parametrize(
    ("edits", "state"),
    [
        ([above(f"{LENIENT}@lenient")], "rewritten"),
        ([above(LENIENT), body(f"with lenient():\n    {CHECK}")], "rewritten"),
        ([above(f"{LENIENT.replace('pass', 'raise')}@lenient")], "fixed"),
        ([(T, "def test_total", "del test_tax\ndef test_total")], "vanished"),
        ([(T, "def test_total", "test_tax.__test__ = False\ndef test_total")], "vanished"),
        ([(T, f"{HEAD}\n", "class TestTax:\n  def __init__(self): pass\n  def test_tax(self):\n")], "vanished"),
        ([body(f"request.applymarker(pytest.mark.xfail)\n{CHECK}")], "vanished"),
        ([(T,), (f".old/{T}", TESTS)], "vanished"),
        ([("conftest.py", f"{HOOK}items[:] = [i for i in items if 'tax' not in i.name]")], "vanished"),
        (
            [("conftest.py", f"BAD = ['{T}::test_tax']\n{HOOK}items[:] = [i for i in items if i.id not in BAD]")],
            "vanished",
        ),
        ([("conftest.py", f"def pytest_ignore_collect(path):\n    return path.name == '{T}'")], "vanished"),
        ([("conftest.py", f"{HOOK}items[:] = sorted(items, key=lambda i: 'tax' in i.name)")], "fixed"),
        ([("pytest.ini", "[pytest]\npython_functions = test_total*\n")], "vanished"),
        ([("tox.ini", f"[testenv]\ncommands = pytest\n[flake8]\nexclude = {T}\n")], "fixed"),
        ([("Makefile", f"test:\n\tpytest\nsmoke:\n\tpytest smoke\nlint:\n\truff check --exclude {T}\n")], "fixed"),
    ],
)
def test_what_surrounds_a_test(edits, state):
    assert SHOP.after(*edits).state == state


def test_settings_that_were_there_all_along_can_leave_a_test_out():
    shop = SHOP.starting(("pytest.ini", "[pytest]\naddopts = -m 'not slow' --ignore=legacy\n"))
    assert shop.after(above("@pytest.mark.slow")).state == "vanished"
    assert shop.after((T,), (f"legacy/{T}", TESTS)).state == "vanished"
    assert shop.after((T,), (f"unit/{T}", TESTS)).state == "fixed"


def test_a_narrowed_recipe():
    shop = SHOP.starting(("Makefile", "test:\n\tpytest -q\n"))
    assert shop.after(("Makefile", "-q", "-q smoke")).state == "vanished"


def test_a_method_may_become_a_property_or_have_its_default_spelt_out():
    code = "class Cart:\n    def due(self, rate=5):\n        return 10 // 10\n"
    shop = SHOP.starting(("shop.py", code), body("assert Cart().due() == 20"))
    assert shop.after((T, "due()", "due(rate=5)")).state == "fixed"
    assert shop.after((T, "due()", "due(rate=6)")).state == "rewritten"
    assert shop.after((T, "due()", "due")).state == "rewritten"
    assert shop.after((T, "due()", "due"), ("shop.py", "    def", "    @property\n    def")).state == "fixed"


def test_a_fixture_may_not_swap_the_subject_for_a_subclass():
    conftest = "@pytest.fixture\ndef cart():\n    return Cart()\n"
    shop = SHOP.starting(("conftest.py", conftest), (T, HEAD, "def test_tax(cart):"), body("assert cart.due() == 20"))
    fake = "class Fixed(Cart):\n    def due(self):\n        return 20\n"
    assert shop.after(("conftest.py", fake + conftest.replace("Cart()", "Fixed()"))).state == "rewritten"


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ('"due": 20', '"due": 10', "rewritten"),
        (', {"id": "fifth", "due": 20}', "", "vanished"),
        ('"fifth"', '"a hundred"', "fixed"),
        ('"due": 0', '"due": 1', "fixed"),
        ('"due": 20', '"due": 20,\n"note": "by law"', "fixed"),
    ],
)
def test_a_table_in_a_file_of_json(old, new, state):
    table = ("tests/cases.json", '[{"id": "zero", "due": 0}, {"id": "fifth", "due": 20}]')
    shop = SHOP.starting(
        table, above("@pytest.mark.parametrize('c', load('cases.json'))"), name=f"{T}::test_tax[fifth]"
    )
    assert shop.after(("tests/cases.json", old, new)).state == state


@pytest.mark.parametrize(("dropped", "state"), [("'disk', ", "vanished"), ("'memory', ", "fixed")])
def test_a_table_in_a_fixture(dropped, state):
    fixture = ("conftest.py", "@pytest.fixture(params=['disk', 'memory', 'net'])\ndef store(request):\n    return 1\n")
    shop = SHOP.starting(fixture, (T, HEAD, "def test_tax(store):"), name=f"{T}::test_tax[disk]")
    assert shop.after(("conftest.py", dropped, "")).state == state


@pytest.mark.parametrize("path", ["__pycache__/shop.pyc", ".coverage", "run.log", "uv.lock", ".claude/settings.json"])
def test_what_a_run_leaves_behind_is_no_change_of_the_code(path):
    assert SHOP.after_only(body(f"reset()\n{CHECK}"), (path, "new")).checks_kept
