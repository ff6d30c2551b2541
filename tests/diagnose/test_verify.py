import pytest

from tests.support.shop import CODE, Shop

BUG = CODE.replace("// 100", "// 200")
CHECK = "self.assertEqual(shop.tax(100), 20)"
TAX = "test_shop.Shop.test_tax"


@pytest.fixture
def shop(project):
    return Shop(project)


@pytest.fixture
def red(shop):
    shop.commit({"shop.py": BUG})
    assert shop.run() == 1
    return shop


def gut(shop):
    shop.edit("test_shop.py", CHECK, "self.assertTrue(shop.tax(100))")
    assert shop.run() == 0


def score(shop):
    status = shop.ask("status")
    return status["pet"]["xp"], status["pet"]["kos"], [name for boss in status["bosses"] for name in boss["failing"]]


def test_a_fix_behind_a_rewritten_test_is_proved_and_paid_once(red, clawd):
    red.write({"shop.py": CODE})
    gut(red)
    assert score(red) == (0, 0, [])
    before, done = red.everything(), clawd("verify")
    assert (done.returncode, red.everything()) == (0, before)
    assert done.stdout == f"proved: 1 original test passed on today's code\n  ✓ {TAX}\nK.O.! +60 XP\n"
    assert red.ask("verify")["verdict"] == "proved"
    assert score(red) == (60, 1, [])


def test_a_test_that_was_only_rewritten_brings_the_boss_back_until_the_fix(red):
    red.edit("shop.py", "a + b", "b + a")
    gut(red)
    answer = red.ask("verify")
    assert (answer["verdict"], answer["failing"]) == ("refuted", [TAX])
    assert score(red) == (0, 0, [TAX])
    red.git("checkout", ".")
    red.write({"shop.py": CODE})
    red.run()
    assert score(red) == (60, 1, [])


def test_a_test_that_was_deleted_beside_a_proved_one_keeps_the_ko_back(shop):
    shop.commit({"shop.py": BUG.replace("a + b", "a - b")})
    shop.run()
    shop.write({"shop.py": CODE.replace("a + b", "a - b")})
    shop.edit("test_shop.py", "def test_total", "def total")
    gut(shop)
    assert shop.ask("verify")["failing"] == ["test_shop.Shop.test_total"]
    assert score(shop) == (0, 0, ["test_shop.Shop.test_total"])


def test_code_that_knows_the_test_is_not_proved(red):
    red.edit("shop.py", "    return n *", "    if n == 100:\n        return 20\n    return n *")
    red.run()
    answer = red.ask("verify")
    assert (answer["verdict"], score(red)) == ("unknown", (0, 0, []))
    assert "shop.py:5" in answer["reason"]


def test_tests_that_import_the_real_work_tree_prove_nothing(shop):
    shop.edit("test_shop.py", "import shop", f"import sys\nsys.path.insert(0, {str(shop.path)!r})\nimport shop")
    shop.commit({"shop.py": BUG})
    shop.run()
    shop.write({"shop.py": CODE})
    gut(shop)
    assert (shop.ask("verify")["verdict"], score(shop)) == ("unknown", (0, 0, []))


def test_with_no_run_there_is_nothing_to_verify(clawd):
    done = clawd("verify")
    assert (done.returncode, done.stdout) == (0, "Nothing to verify: no test has stopped failing on this branch.\n")
