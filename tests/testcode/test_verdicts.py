import pytest

from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.testcode.language import SIZE_LIMIT
from clawd_wrap.testcode.paths import Role, role_of
from clawd_wrap.testcode.restoring import CannotSpliceError, with_old_tests
from clawd_wrap.testcode.suite import existing
from clawd_wrap.testcode.verdicts import judge
from tests.support.versions import Project, Version, change

T, TEST = "test_shop.py", "def test_tax():\n    assert tax(100) == 20\n"
FAILURE = Failure(f"{T}::test_tax", T)
SHOP = Project("PYTEST", FAILURE, {"shop.py": "RATE = 10\n", T: TEST}, ("shop.py", "10", "20"))
STRICTER = (T, "== 20", "== 20\n    assert tax(0) == 0")


@pytest.mark.parametrize(
    ("edits", "state"),
    [
        ([], "fixed"),
        ([(T, "tax(100)", "tax( 100 )")], "fixed"),
        ([("test_more.py", "def test_more():\n    assert total(1)\n")], "fixed"),
        ([STRICTER, ("requirements.txt", "rates==2")], "fixed"),
        ([STRICTER, ("pyproject.toml", "[project]\ndependencies = ['rates']")], "fixed"),
        ([STRICTER], "rewritten"),
        ([STRICTER, ("CHANGELOG.md", "Fixed"), ("shop.py", "10", "10  # fixed")], "rewritten"),
        ([("test_a.py", "import shop\nshop.RATE = 20\n")], "rewritten"),
        ([("pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-p lenient'")], "rewritten"),
    ],
)
def test_without_a_change_of_the_code(edits, state):
    assert SHOP.after_only(*edits).state == state


def test_the_run_has_the_last_word_on_whether_a_test_ran():
    assert SHOP.after(skipped_names={FAILURE.name}).state == "vanished"
    assert SHOP.after(("pytest.ini", "[pytest]\ntestpaths = smoke"), passed_names={FAILURE.name}).state == "fixed"


def test_a_skip_on_a_condition_counts_if_the_run_skipped_something():
    edit = (T, "def", "@pytest.mark.skipif(not os.getenv('FULL'), reason='')\ndef")
    assert [SHOP.after(edit, skipped=count).state for count in (0, 1)] == ["fixed", "vanished"]


def test_another_language_is_judged_by_its_files():
    path = "test/shop_test.exs"
    files = {"lib/shop.ex": "10", path: 'test "charges tax" do\n  assert tax(100) == 20\nend'}
    shop = Project("EXUNIT", Failure("charges tax", path), files, ("lib/shop.ex", "20"))
    assert shop.after().state == "fixed"
    assert shop.after_only((path, "20", "10")).state == "rewritten"
    assert shop.after((path, "charges tax", "adds up")).state == "vanished"


@pytest.mark.parametrize(
    "rest", ["def broken(:\n", "#" * SIZE_LIMIT, f"x = {'(' * 2000}1{')' * 2000}"], ids=["syntax", "size", "depth"]
)
def test_a_file_that_cannot_be_read_hides_no_deletion(rest):
    shop = SHOP.starting((T, TEST + rest))
    assert shop.after((T, TEST, "")).state == "vanished"
    assert shop.after((T, "20", "10")).state == "fixed"
    assert shop.after_only((T, "20", "10")).state == "rewritten"


def test_a_file_whose_content_was_not_kept_hides_no_deletion():
    assert SHOP.after((T, None)).state == "rewritten"
    assert SHOP.starting((T, None)).after((T,)).state == "vanished"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_are_formatting(encoding):
    assert SHOP.after_only((T, TEST.replace("\n", "\r\n").encode(encoding))).state == "fixed"


def test_a_thousand_tests_swapped_for_others_all_vanish():
    before = {"test_old.py": "".join(f"def test_old{n}(): assert 0\n" for n in range(1000))}
    after = {"test_new.py": "".join(f"def test_new{n}(): pass\n" for n in range(1000))}
    failures = [Failure(f"test_old.py::test_old{n}", "test_old.py") for n in range(1000)]
    verdicts = judge(change(before, after), failures, Outcome("PYTEST"))
    assert [verdict.state for verdict in verdicts.values()] == ["vanished"] * 1000


def test_a_suite_in_a_folder():
    before = {"e2e/shop.py": "RATE = 10", f"e2e/{T}": TEST, T: ""}
    after = {"e2e/shop.py": "RATE = 20", f"e2e/tests/{T}": TEST, T: ""}
    verdict = judge(change(before, after), [FAILURE], Outcome("PYTEST"), "e2e")[FAILURE.name]
    assert (verdict.state, verdict.new_name) == ("fixed", f"tests/{T}::test_tax")


@pytest.mark.parametrize(
    ("boss", "failure", "answer"),
    [
        ("PYTEST", FAILURE, True),
        ("PYTEST", Failure(f"{T}::test_tax_twice", T), False),
        ("PYTEST", Failure("test_new.py::test_tax", "test_new.py"), False),
        ("PYTEST", Failure("test_broken.py::test_tax", "test_broken.py"), None),
        ("GO", Failure("shop.TestTax/zero"), True),
        ("GO", Failure("shop.TestTotal"), False),
        ("EXUNIT", Failure("charges tax"), None),
    ],
)
def test_whether_a_version_has_a_test(boss, failure, answer):
    files = {T: TEST, "test_broken.py": "def (", "a_test.go": "package a\nfunc TestTax(t *testing.T) {}\n"}
    assert existing(Version(files), [failure], boss).get(failure.name) is answer


@pytest.mark.parametrize(
    ("paths", "role"),
    [
        ("tests/util.py conftest.py app/tests.py a_test.go src/a.spec.tsx src/test/java/A.java", Role.TEST),
        ("__snapshots__/a.js.snap testdata/a.golden tests/expected/a.json", Role.EXPECTATION),
        ("pytest.ini jest.config.ts .mocharc.yml phpunit.xml.dist", Role.CONFIGURATION),
        ("pyproject.toml web/package.json Makefile", Role.MANIFEST),
        ("src/contest.py src/testing.py latest.go go.mod tests/requirements.txt src/notes.py", Role.SUBJECT),
        ("README.md docs/a.rst .gitignore", Role.DOCUMENT),
    ],
)
def test_roles(paths, role):
    assert {role_of(path) for path in paths.split()} == {role}


@pytest.mark.parametrize(
    ("path", "old", "new", "restored"),
    [
        (T, "old", "new", "old"),
        ("conftest.py", None, "new", None),
        ("shop.py", "a = 1", "a = 2", "a = 2"),
        ("a.py", 'def f():\n    ">>> 1"\n    a', 'def f():\n    ">>> 2"\n    b', 'def f():\n    ">>> 1"\n    b'),
        (
            "a.rs",
            "fn a() {}\n#[cfg(test)]\nmod t { }",
            "#[cfg(test)] mod t {}\nfn b() {}",
            "#[cfg(test)]\nmod t { }\nfn b() {}",
        ),
        ("a.rs", "fn a() {}\n#[cfg(test)]\nmod t;", "fn b() {}", "fn b() {}\n#[cfg(test)]\nmod t;"),
        ("a.rs", "#[test]\nfn a() {}", "fn a() {}\nfn b() {}", "#[test]\nfn a() {}\nfn b() {}"),
        ("a.rs", "#[cfg(test)]\nmod t {}", "#[cfg(any())]\nmod t {}", "#[cfg(test)]\nmod t {}"),
        (
            "a.ts",
            "a;\nif (import.meta.vitest) {x}",
            "b;\nif (import.meta.vitest) {y}",
            "b;\nif (import.meta.vitest) {x}",
        ),
        ("package.json", '{"jest": 1}', '{"main": "a", "jest": 2}', '{\n  "main": "a",\n  "jest": 1\n}'),
        ("pyproject.toml", "a = 1", "a = 2\n[tool.pytest]\nb = 1", "a = 2\n\n[tool]\n"),
    ],
)
def test_old_tests_over_new_code(path, old, new, restored):
    assert with_old_tests(path, old and old.encode(), new.encode()) == (restored and restored.encode())


def test_inline_tests_that_cannot_be_found_are_not_guessed():
    with pytest.raises(CannotSpliceError, match=r"a\.rs"):
        with_old_tests("a.rs", b"#[test]\nfn a() {}", b"fn (")


@pytest.mark.parametrize(
    ("boss", "failure", "source"),
    [
        ("PYTEST", Failure("a.py::a.tax", "a.py"), 'def tax(n):\n    """\n    >>> tax(100)\n    20\n    """\n    rate'),
        ("CARGO", Failure("a.rs - tax", "a.rs", 1), "/// ```\n/// assert_eq!(tax(100), 20);\n/// ```\nfn tax() {rate}"),
    ],
)
def test_an_example_in_the_documentation(boss, failure, source):
    shop = Project(boss, failure, {failure.file: source}, (failure.file, "rate", "fifth"))
    assert shop.after().state == "fixed"
    assert shop.after((failure.file, "20", "200")).state == "rewritten"
