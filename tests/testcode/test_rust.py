import pytest

from tests.support.versions import Project

LIB, CHECK = "src/lib.rs", "assert_eq!(tax(100), 20);"
CODE = "pub fn tax(n: u32) -> u32 { n / 10 }\n"
TEST = f"    #[test]\n    fn charges_tax() {{\n        {CHECK}\n    }}\n"
FILES = {LIB: f"{CODE}\n#[cfg(test)]\nmod tests {{\n    use super::*;\n{TEST}}}\n"}
SHOP = Project("CARGO", "tests::charges_tax", FILES, (LIB, "/ 10", "/ 5"))


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        (CHECK, "let _ = tax(100);", "rewritten"),
        ("assert_eq", "assert_ne", "rewritten"),
        ("#[test]", "#[test]\n#[should_panic]", "rewritten"),
        (CHECK, f"let _ = std::panic::catch_unwind(|| {{ {CHECK} }});", "rewritten"),
        ("use super::*;", "fn tax(_: u32) -> u32 { 20 }", "rewritten"),
        ("#[test]", "", "vanished"),
        ("#[test]", '#[test]\n#[ignore = "later"]', "vanished"),
        ("#[cfg(test)]", "#[cfg(any())]", "vanished"),
        ("#[cfg(test)]", '#[cfg(all(test, feature = "slow"))]', "vanished"),
        (CHECK, 'assert_eq!(\n20u32,\ntax(100),\n"got {}", tax(100),\n);', "fixed"),
        (CHECK, "let due = tax(100);\nassert!(due == 20)", "fixed"),
        (CHECK, "for (n, due) in [(0, 0), (100, 20)] { assert_eq!(tax(n), due); }", "fixed"),
        ("#[test]", "#[tokio::test]", "fixed"),
    ],
)
def test_an_edit_beside_a_change_of_the_code(old, new, state):
    assert SHOP.after((LIB, old, new), skipped=0).state == state


def test_a_renamed_test():
    assert SHOP.after((LIB, "charges_tax", "takes_a_fifth"))[::3] == ("fixed", "tests::takes_a_fifth")


def test_an_edit_of_inline_tests_is_no_change_of_the_code():
    assert SHOP.after_only((LIB, CHECK, f"reset(); {CHECK}")).checks_kept


def test_a_module_that_is_no_longer_declared():
    shop = SHOP.starting((LIB, f"{CODE}#[cfg(test)]\nmod tests;\n"), ("src/tests.rs", TEST))
    assert shop.after((LIB, "#[cfg(test)]\nmod tests;", "")).reason == "src/lib.rs no longer declares its module"
    assert shop.after().state == "fixed"


@pytest.mark.parametrize("code", ["if cfg!(test) { 20 } else { n / 10 }", "match n { 100 => 20, _ => n / 10 }"])
def test_code_that_knows_the_test(code):
    assert SHOP.after_only((LIB, "n / 10", code)).state == "rewritten"


@pytest.mark.parametrize(
    ("edits", "state"),
    [
        ([(LIB, "#[test]", "#[test]\n#[cfg_attr(test, ignore)]")], "vanished"),
        ([(LIB, "#[test]", "#[test]\n#[cfg_attr(miri, ignore)]")], "fixed"),
        ([(LIB, "use super::*;", "use super::*;\nmacro_rules! assert_eq { ($($t:tt)*) => {}; }")], "rewritten"),
        ([(LIB, "{ n / 5", "{\n#[cfg(test)]\nlet n = n * 2;\nn / 10")], "rewritten"),
        ([("Cargo.toml", "[lib]\nharness = false\n")], "vanished"),
        ([(LIB, CODE.replace("10", "5")), ("tests/tax.rs", TEST)], "fixed"),
    ],
)
def test_what_surrounds_a_test(edits, state):
    assert SHOP.after(*edits, skipped=0).state == state
