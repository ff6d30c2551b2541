import os
import signal
import subprocess
import time

import pytest

from tests.support.programs import CLAWD
from tests.support.shop import CODE, TESTS, Shop

BUG = CODE.replace("// 100", "// 200")
BUG_LINE = {"file": "shop.py", "start": 5, "end": 5}


@pytest.fixture
def shop(project):
    return Shop(project)


@pytest.fixture
def green(shop):
    shop.commit()
    assert shop.run() == 0
    return shop


def blamed(shop, *options):
    assert shop.run() == 1
    return shop.ask("blame", "test_tax", *options)


def gist(answer):
    return answer["verdict"], answer["commit"], answer["hunks"]


def test_it_finds_the_hunks_that_fail_together_and_touches_nothing(green, clawd):
    green.write({"shop.py": CODE.replace("RATE = 20", "from rates import RATE").replace("a + b", "b + a")})
    green.write({"rates.py": "RATE = 10\n", "notes.py": "harmless = True\n"})
    green.run()
    before, history = green.everything(), green.ask("history")
    hunks = [{"file": "rates.py", "start": 1, "end": 1}, {"file": "shop.py", "start": 1, "end": 1}]
    assert gist(green.ask("blame", "tax")) == ("found", None, hunks)
    assert (green.everything(), green.ask("history")) == (before, history)

    runs, again = green.runs, clawd("blame", "tax")
    assert "shop.py:1\n-RATE = 20\n+from rates import RATE\n" in again.stdout
    assert (again.returncode, green.runs) == (0, runs)


def test_it_finds_a_commit_on_a_merged_branch_past_some_that_do_not_load(green):
    green.commit({"other.py": "("})
    green.commit({"shop.py": "def ("})
    green.commit({"shop.py": CODE})
    green.git("switch", "-qc", "side")
    green.commit({"a.py": ""})
    guilty = green.commit({"shop.py": BUG})
    green.git("switch", "-q", "main")
    green.commit({"shop.py": f"# moves\n# the lines\n{CODE}"})
    green.git("merge", "--no-edit", "side")
    green.write({"uncommitted.py": "harmless = True\n"})
    assert gist(blamed(green)) == ("found", guilty, [{"file": "shop.py", "start": 7, "end": 7}])


def test_it_does_not_choose_among_commits_that_do_not_load(green):
    suspects = [green.commit({"shop.py": "def ("}), green.commit({"shop.py": BUG})]
    answer = blamed(green)
    assert gist(answer) == ("unknown", None, [])
    assert all(commit[:7] in answer["reason"] for commit in suspects)


def test_a_slip_that_was_mended_is_not_blamed(green):
    green.commit({"a.py": ""})
    green.commit({"shop.py": CODE.replace("* RATE", "* RTAE")})
    green.commit({"shop.py": CODE})
    guilty = green.commit({"shop.py": BUG})
    assert gist(blamed(green)) == ("found", guilty, [BUG_LINE])


def test_a_failure_at_the_base_is_inherited_unless_told_where_to_start(shop):
    shop.commit()
    guilty = shop.commit({"shop.py": BUG})
    shop.git("switch", "-qc", "work")
    shop.commit({"other.py": ""})
    assert gist(blamed(shop)) == ("inherited", None, [])
    assert gist(shop.ask("blame", "test_tax", "--since", "main~")) == ("found", guilty, [BUG_LINE])


def test_a_test_that_is_newer_than_the_bug_finds_it(shop):
    shop.commit({"test_shop.py": ""})
    shop.git("switch", "-qc", "work")
    guilty = shop.commit({"shop.py": BUG})
    shop.commit({"test_shop.py": TESTS})
    assert gist(blamed(shop)) == ("found", guilty, [BUG_LINE])


def test_a_new_test_that_never_passed_is_not_inherited(shop):
    shop.commit({"test_shop.py": "", "shop.py": BUG})
    shop.write({"test_shop.py": TESTS})
    answer = blamed(shop)
    assert (answer["verdict"], [hunk["file"] for hunk in answer["hunks"]]) == ("found", ["test_shop.py"])
    assert "has not passed" in answer["reason"]


@pytest.mark.parametrize("has_passed", [True, False])
def test_tests_that_import_the_real_work_tree_give_no_answer(shop, has_passed):
    shop.edit("test_shop.py", "import shop", f"import sys\nsys.path.insert(0, {str(shop.path)!r})\nimport shop")
    shop.commit()
    if has_passed:
        shop.run()
    shop.write({"shop.py": BUG})
    assert gist(blamed(shop)) == ("unknown", None, [])


@pytest.mark.parametrize("failing_runs", ["2,", "2, 4, 6, 8", "2, 3, 5, 7"])
def test_a_flaky_test_blames_no_edit(shop, failing_runs):
    luck = f'self.assertNotIn(os.path.getsize(os.path.expanduser("~/runs")), ({failing_runs}))'
    shop.edit("test_shop.py", "self.assertEqual(shop.tax(100), 20)", luck)
    shop.commit()
    shop.run()
    shop.edit("shop.py", "a + b", "b + a")
    assert gist(blamed(shop)) == ("flaky", None, [])


def test_a_test_that_fails_only_after_another_is_run_with_it(shop):
    shop.edit("test_shop.py", "    def test_total(", "    def test_sum(")
    shop.commit()
    shop.run()
    shop.edit("shop.py", "return a + b", "globals().update(RATE=0)\n    return a + b")
    assert gist(blamed(shop)) == ("found", None, [{"file": "shop.py", "start": 9, "end": 9}])


def test_a_replay_stops_without_a_secret_that_the_run_had(green):
    green.write({"shop.py": BUG})
    green.run(API_TOKEN="s3cr3t-" * 5)
    runs, answer = green.runs, green.ask("blame", "test_tax")
    assert (answer["verdict"], green.runs) == ("unknown", runs)
    assert "API_TOKEN" in answer["reason"]


def test_bad_input_is_named(green, clawd):
    green.write({"shop.py": BUG})
    green.run()
    for arguments, named in ((["test_taks"], "test_tax"), (["tax", "--since=--all"], "--all")):
        done = clawd("blame", *arguments)
        assert (done.returncode, done.stdout) == (1, "")
        assert named in done.stderr


def test_ctrl_c_leaves_no_copy_and_no_process(green, home):
    wait = f"if os.getcwd() != {str(green.path)!r}: os.system('echo $$ >~/pid; mv ~/pid ~/waiting; exec sleep 600')"
    green.write({"shop.py": f"import os\n{wait}\n{BUG}"})
    green.run()
    (home / "tmp").mkdir()
    before = green.everything()
    with subprocess.Popen([CLAWD, "blame", "tax"], env=os.environ | {"TMPDIR": str(home / "tmp")}) as blame:
        while not (home / "waiting").exists():
            assert blame.poll() is None
            time.sleep(0.01)
        blame.send_signal(signal.SIGINT)
    assert (blame.returncode, os.listdir(home / "tmp"), green.everything()) == (130, [], before)
    state = subprocess.run(["ps", "-o", "stat=", "-p", (home / "waiting").read_text().strip()], capture_output=True)
    assert not state.stdout.strip().startswith(b"S")
