"""Random histories on real git: clawd says nothing false, and is not silent about what a run shows."""

import os
import random
import subprocess
import sys

import pytest

from tests.support.histories import runner, shop
from tests.support.histories.player import Player, read_output
from tests.support.histories.runner import Command

SEEDS = range(300) if os.environ.get("CLAWD_TEST_LONG") else range(6)
STEPS = 70


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history(tmp_path, seed):
    player = Player(tmp_path.resolve() / "shop", seed)
    try:
        player.play(STEPS)
    except AssertionError as error:
        pytest.fail("\n".join([*player.story, "", str(error)]), pytrace=False)


@pytest.mark.parametrize("loads", [True, False])
def test_the_simulated_pytest_reads_like_the_real_one(project, loads):
    shop.create(project)
    shop.set_value(project, "test_cart.py::test_drop", "False", 1)
    shop.set_value(project, "test_tax.py::test_rate", "False", 2)
    shop.write_test(project, "test_cart.py::test_add", "skip")
    shop.set_loading(project, "tax", loads)
    narrow = [Command(flag="--lf"), Command(flag="-x"), Command(flag="-v", keyword="not rate")]
    last_failed = set()
    for command in [Command(), *narrow * loads]:
        real = subprocess.run([sys.executable, "-m", *command.argv], capture_output=True, text=True)
        session = runner.play(shop.read(project), command, last_failed, random.random)
        simulated = read_output(command, runner.output(session, command), session.exit)
        assert without_causes(simulated) == without_causes(read_output(command, real.stdout, real.returncode))


def without_causes(outcome):
    return outcome._replace(failures=outcome.failing, unloaded=[part.name for part in outcome.unloaded])
