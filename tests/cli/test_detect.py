import json

import pytest
from click.testing import CliRunner

from clawd_wrap.cli.runners import detect_command


def detect(*arguments):
    result = CliRunner().invoke(detect_command, arguments)
    assert result.exit_code == 0
    return result.output


def test_json():
    answer = json.loads(detect("--json", "--", "pytest -k a; npm test"))
    assert (answer["schema"], answer["boss"], answer["partial"]) == (1, "PYTEST", True)
    assert [each["boss"] for each in answer["commands"]] == ["PYTEST", "NPM"]


def test_json_without_a_boss():
    assert json.loads(detect("--json", "ls")) == {"schema": 1, "boss": None, "partial": None, "commands": []}


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["ls"], "This line runs no tests."),
        (["cd api && pytest"], "Fights PYTEST in api on the whole suite."),
        (["--", "pytest", "-k", "a", "b.py"], "Fights PYTEST on part of the suite: b.py, -k=a."),
        (["npm run test:unit"], "Fights NPM, or the runner that it starts, on test:unit."),
    ],
)
def test_sentences(arguments, sentence):
    assert detect(*arguments) == sentence + "\n"
