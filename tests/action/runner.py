"""Runs action.yml's steps as GitHub's runner does, with a dictionary for its cache service."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.support.programs import CHECKOUT

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
_EVEN_AFTER_A_FAILURE = {"!cancelled()", "always()"}


class Job(NamedTuple):
    passed: bool
    outputs: dict[str, str]
    summary: str
    log: str


class Runner:
    def __init__(self, workspace, scratch, action_path=CHECKOUT):
        self.workspace, self.scratch, self.action_path, self.cache = workspace, scratch, action_path, {}

    def job(self, temp=None, **inputs):
        self._temp, self._log, passed = temp or Path(tempfile.mkdtemp(dir=self.scratch)), "", True
        self._context = {"github.workflow": "CI", "github.job": "test", "toJSON(matrix)": "null"}
        for name, spec in ACTION["inputs"].items():
            self._context[f"inputs.{name}"] = inputs.get(name.replace("-", "_"), spec["default"])
        (self._temp / "summary").touch()
        for step in ACTION["runs"]["steps"]:
            if self._is_due(step.get("if", ""), passed):
                succeeded = self._run(step) if "run" in step else self._use_cache(step)
                self._context[f"steps.{step.get('id')}.outcome"] = "success" if succeeded else "failure"
                passed = passed and (succeeded or step.get("continue-on-error", False))
        outputs = {name: self._expand(spec["value"]) for name, spec in ACTION["outputs"].items()}
        return Job(passed, outputs, (self._temp / "summary").read_text(), self._log)

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self._context.get(match[1], ""), text)

    def _is_due(self, condition, passed):
        terms = set(filter(None, condition.strip("${} ").split(" && ")))
        comparisons = (term.split(" ") for term in terms - _EVEN_AFTER_A_FAILURE)
        holds = all(
            (self._context.get(name, "") == value.strip("'")) == (sign == "==") for name, sign, value in comparisons
        )
        return holds and (passed or bool(terms & _EVEN_AFTER_A_FAILURE))

    def _run(self, step):
        output = self._temp / "output"
        output.write_text("")
        variables = {
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": self.action_path,
            "GITHUB_OUTPUT": output,
            "GITHUB_RUN_ID": "1",
            "GITHUB_STEP_SUMMARY": self._temp / "summary",
            "GITHUB_WORKSPACE": self.workspace,
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": self._temp,
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", self._expand(step["run"])],
            cwd=self.workspace / self._expand(step.get("working-directory", ".")),
            env=os.environ | variables | {name: self._expand(value) for name, value in step.get("env", {}).items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self._log += done.stdout + done.stderr
        for match in re.finditer(r"^([\w-]+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)$", output.read_text(), re.M | re.S):
            self._context[f"steps.{step['id']}.outputs.{match[1]}"] = match[2] or match[4] or ""
        return done.returncode == 0

    def _use_cache(self, step):
        options = {name: self._expand(value) for name, value in step["with"].items()}
        path, spelt = self.workspace / options["path"], options["path"]  # an entry is found only by the same spelling
        if "/save@" in step["uses"]:
            self.cache[spelt, options["key"]] = path.read_bytes()
        elif keys := [key for at, key in self.cache if at == spelt and key.startswith(options["restore-keys"])]:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(self.cache[spelt, keys[-1]])
            self._context[f"steps.{step.get('id')}.outputs.cache-matched-key"] = keys[-1]
        return True
