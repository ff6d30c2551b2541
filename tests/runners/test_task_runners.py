import pytest

from clawd_wrap.cmdline.detect import detect_line


@pytest.mark.parametrize(
    ("line", "boss", "target", "partial"),
    [
        ("just test", "JUST", "test", False),
        ("just build test", "JUST", "test", False),
        ("just test -k tax", "JUST", "test", True),
        ("just api/test", "JUST", "api/test", False),
        ("task test:unit", "TASK", "test:unit", False),
        ("task test -- -run Tax", "TASK", "test", True),
        ("mise run lint ::: test", "MISE", "test", False),
        ("mise exec -- npm test", "NPM", "test", False),
        ("uv run poe test", "TASK", "test", False),
        ("pixi run -e dev test", "TASK", "test", False),
        ("pdm run pytest tests", "PYTEST", "", True),
        ("composer test", "TASK", "test", False),
        ("cargo xtask test", "TASK", "test", False),
    ],
)
def test_a_task_that_runs_tests(line, boss, target, partial):
    (found,) = detect_line(line)
    assert (found.boss, found.selection.target, found.partial) == (boss, target, partial)


@pytest.mark.parametrize(
    "line",
    [
        "just deploy test",
        "just -n test",
        "just --show test",
        "task add test",
        "mise use test",
        "composer require a-test",
    ],
)
def test_no_tests_run(line):
    assert detect_line(line) == []
