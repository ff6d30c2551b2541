import pytest

from tests.support.versions import Project

T = "shop_test.go"
CHECK = 'if got := Tax(100); got != 20 {\n\t\tt.Errorf("got %d", got)\n\t}'
TESTS = f'package shop\n\nimport "testing"\n\nfunc TestTax(t *testing.T) {{\n\t{CHECK}\n}}\n'
TABLE = """for _, c := range []struct{ name string; n, due int }{
		{"zero", 0, 0},
		{"a hundred", 100, 20},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Tax(c.n); got != c.due { t.Fatalf("got %d", got) }
		})
	}"""
CODE = "package shop\n\nfunc Tax(n int) int { return n / 10 }\n"
SHOP = Project("GO", "example.com/shop.TestTax", {"shop.go": CODE, T: TESTS}, ("shop.go", "/ 10", "/ 5"))
ROWS = SHOP.starting((T, CHECK, TABLE), name="example.com/shop.TestTax/a_hundred")


@pytest.mark.parametrize(
    ("edit", "state"),
    [
        ((T, "Errorf", "Logf"), "rewritten"),
        ((T, "t.Errorf", "_ = fmt.Errorf"), "rewritten"),
        ((T, "!= 20", "== 20"), "rewritten"),
        ((T, "!= 20", "!= 20 && got != 10"), "rewritten"),
        ((T, "!= 20", "!= 20 && false"), "rewritten"),
        ((T, CHECK, f"defer func() {{ recover() }}()\n{CHECK}"), "rewritten"),
        (("main_test.go", "package shop\nfunc TestMain(m *testing.M) { os.Exit(0) }\n"), "rewritten"),
        ((T, CHECK, f't.Parallel()\nt.Skip("later")\n{CHECK}'), "vanished"),
        ((T, "package", "//go:build integration\n\npackage"), "vanished"),
        ((T, "TestTax", "testTax"), "vanished"),
        ((T, 'Errorf("got', 'Fatalf("Tax gave'), "fixed"),
        ((T, CHECK, TABLE), "fixed"),
        ((T, CHECK, "require.Equal(t, 20, Tax(100))"), "fixed"),
        ((T, CHECK, f"if err := Open(); err != nil {{ t.Error(err); return }}\n{CHECK}"), "fixed"),
        ((T, CHECK, f"if testing.Short() {{ t.Skip() }}\n{CHECK}"), "fixed"),
        ((T, "package", "//go:build !windows\n\npackage"), "fixed"),
        (("main_test.go", "package shop\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }\n"), "fixed"),
    ],
)
def test_an_edit_beside_a_change_of_the_code(edit, state):
    assert SHOP.after(edit).state == state


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ('{"a hundred", 100, 20},', "", "vanished"),
        ("100, 20", "100, 10", "rewritten"),
        ("if got", 'if c.name == "a hundred" { t.Skip() }\nif got', "vanished"),
        ("t.Run", "if c.n == 100 { continue }\nt.Run", "vanished"),
        ("if got", 'if c.name == "zero" { t.Skip() }\nif got', "fixed"),
        ("\t\t})", "})\nbreak", "vanished"),
        ('{"zero", 0, 0},', "", "fixed"),
        ('{"a hundred", 100, 20}', '{name: "fifth", n: 100, due: 20}', "fixed"),
    ],
)
def test_rows_of_a_table(old, new, state):
    assert ROWS.after((T, old, new)).state == state


def test_a_helper_of_the_package_is_followed():
    helper = ("util_test.go", "package shop\nfunc same(t *testing.T, a, b int) { if a != b { t.Fatal(a) } }\n")
    calling = (T, CHECK, "same(t, Tax(100), 20)")
    assert SHOP.after(helper, calling).state == "fixed"
    assert SHOP.starting(helper, calling).after(("util_test.go", "Fatal", "Log")).state == "rewritten"


def test_a_golden_file():
    rows = ROWS.starting(("testdata/a_hundred.golden", "20"), ("testdata/zero.golden", "0"))
    assert rows.after(("testdata/a_hundred.golden", "10")).state == "rewritten"
    assert rows.after(("testdata/zero.golden", "1")).state == "fixed"


@pytest.mark.parametrize(
    "code", ["if n == 100 { return 20 }", "if testing.Testing() { return 20 }", "switch n { case 100: return 20 }"]
)
def test_code_that_knows_the_test(code):
    assert SHOP.after_only(("shop.go", "return", f"{code}\nreturn")).state == "rewritten"


@pytest.mark.parametrize("path", ["testdata/shop_test.go", "_old/shop_test.go", "shop_windows_test.go"])
def test_a_file_that_go_does_not_build(path):
    assert SHOP.after((T,), (path, TESTS)).state == "vanished"
