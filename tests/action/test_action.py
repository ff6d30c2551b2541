import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from clawd_wrap.game.identity import SPECIES
from tests.action.runner import ACTION, Runner
from tests.repo.helpers import commit, give_away
from tests.repo.stand_in import github_api, run
from tests.support.git import git, init_repository
from tests.support.programs import CHECKOUT, SCRIPTS, need

PYTEST = "PYTHONDONTWRITEBYTECODE=1 pytest -p no:cacheprovider"


def write_tests(project, *, a, b):
    (project / "api").mkdir(exist_ok=True)
    (project / "api/test_x.py").write_text(
        "from shop import A, B\ndef test_a():\n    assert A\ndef test_b():\n    assert B\n"
    )
    (project / "api/shop.py").write_text(f"A, B = {a}, {b}\n")
    commit(project)


def runner_with(project, tmp_path, install):
    """A runner whose install step is `install`, which is quicker than pip or goes wrong."""
    shutil.copytree(CHECKOUT / "action", tmp_path / "copy/action")
    script = tmp_path / "copy/action/install.sh"
    lines = [line for line in script.read_text().splitlines() if "-m venv" not in line]
    script.write_text("\n".join(install if "-m pip" in line else line for line in lines))
    return Runner(init_repository(project), tmp_path, tmp_path / "copy")


@pytest.fixture
def runner(project, tmp_path):
    return runner_with(project, tmp_path, f'ln -s "{SCRIPTS}" "$folder/bin"')


def test_a_red_job_from_a_real_install(project, tmp_path):
    write_tests(init_repository(project), a=False, b=True)
    job = Runner(project, tmp_path).job(run=PYTEST, path="api", card="pet.svg")
    assert not job.passed
    assert "::error file=api/test_x.py,line=3," in job.log
    assert job.outputs.pop("species") in SPECIES
    assert Path(job.outputs.pop("report")).read_text() in job.summary
    vitals = {"health": "24", "hunger": "83", "hygiene": "100", "social": "100"}
    pet = {"name": "CLAWD", "form": "baby", "mood": "sick"}
    assert job.outputs == {**pet, **vitals, "failures": "1", "card": str(project / "pet.svg")}
    assert git(project, "status", "--porcelain", "--ignored") == "?? pet.svg"


def test_the_cache_keeps_the_fight(project, runner):
    write_tests(project, a=False, b=True)
    runner.job(run=PYTEST)
    write_tests(project, a=True, b=False)
    summary = runner.job(run=PYTEST).summary
    assert "Fixed since the last run (1)\n\n- `api/test_x.py::test_a`" in summary
    assert "Broke since the last run (1)\n\n- `api/test_x.py::test_b`" in summary
    write_tests(project, a=True, b=True)
    job = runner.job(run=PYTEST, cache="false", summary="false")
    assert (job.passed, job.summary, job.outputs["form"], job.outputs["failures"]) == (True, "", "egg", "0")


def test_a_pet_that_was_cached_from_the_temporary_folder_lives_on(project, runner, tmp_path):
    write_tests(project, a=False, b=True)
    runner.job(run=PYTEST)
    (temp := tmp_path / "temp").mkdir()
    runner.cache = {(f"{temp}/clawd-home/clawd.db", key): data for (_, key), data in runner.cache.items()}
    assert runner.job(temp).outputs["form"] == "baby"


def test_a_container_whose_user_does_not_own_the_checkout(project, runner, monkeypatch):
    write_tests(project, a=True, b=True)
    give_away(project, monkeypatch)
    job = runner.job(run="! git status")  # the job's own commands gain no trust
    assert (job.passed, job.outputs["hunger"]) == (True, "83")


def test_the_script_runs_as_written(project, runner):
    job = runner.job(run="""printf %s '"; $(touch x) ${{ y }}' > said\nfalse | true\ntouch reached""")
    assert not job.passed
    assert (project / "said").read_text() == '"; $(touch x) ${{ y }}'
    assert {path.name for path in project.iterdir()} == {".git", "said"}


def test_no_expression_is_expanded_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.mark.parametrize("install", ["false", "true"], ids=["install fails", "clawd is broken"])
def test_the_result_is_the_commands_alone(project, tmp_path, install):
    runner = runner_with(project, tmp_path, install)
    assert runner.job(run="touch ran", cache="false").passed
    assert (project / "ran").exists()
    assert not runner.job(run="exit 3", cache="false").passed


def test_an_unwritable_card_costs_only_the_card(project, runner):
    (project / "file").touch()
    job = runner.job(card="file/pet.svg")
    assert (job.passed, job.outputs["card"], job.outputs["name"]) == (True, "", "CLAWD")


def test_only_a_token_opts_in_to_the_api(project, runner, monkeypatch):
    git(project, "remote", "add", "origin", "https://github.com/owner/name")
    with github_api(monkeypatch) as api:
        api.runs = [run(1, "failure")]
        assert (runner.job().outputs["health"], api.requests) == ("", [])
        assert runner.job(github_token="made-up").outputs["health"] == "45"


def actionlint(*arguments, cwd):
    done = subprocess.run([need("actionlint"), "-no-color", *arguments], cwd=cwd, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_actionlint_accepts_our_workflows():
    actionlint(*(CHECKOUT / ".github/workflows").iterdir(), cwd=CHECKOUT)


def test_actionlint_accepts_the_action_and_its_steps(project):
    """actionlint reads only an action's metadata, so the steps are also given to it as a job."""
    shutil.copy(CHECKOUT / "action.yml", init_repository(project))
    use = {"id": "clawd", "uses": "./", "with": dict.fromkeys(ACTION["inputs"], "x")}
    read = {"run": "env", "env": {name: f"${{{{ steps.clawd.outputs.{name} }}}}" for name in ACTION["outputs"]}}
    outputs = {name: spec["value"] for name, spec in ACTION["outputs"].items()}
    jobs = {"use": {"steps": [use, read]}, "steps": {"steps": ACTION["runs"]["steps"], "outputs": outputs}}
    workflow = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}},
        "jobs": {name: {"runs-on": "ubuntu-latest", **job} for name, job in jobs.items()},
    }
    (project / ".github/workflows").mkdir(parents=True)
    (project / ".github/workflows/check.yml").write_text(yaml.safe_dump(workflow))
    actionlint(cwd=project)
