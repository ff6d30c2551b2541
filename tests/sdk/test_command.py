import pytest

from clawd_wrap.api import Arguments
from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.cmdline.detect import detect_line


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("uv run pytest -q --tb short -k a tests/a.py::t --lf", "-q --tb short"),
        ("pytest -vxk a -n 2", "-v --exitfirst -n 2"),
        ("pytest -vs -- a.py", "-vs"),
        ("go test -race -run A -count 1 ./...", "test -race -count 1"),
        ("cargo test -p net adds -- --exact --nocapture", "test -- --nocapture"),
        ("npx vitest run -c e2e.ts -t a b.test.ts", "run -c e2e.ts"),
        ("mvn -q clean test -Dtest=A -Dx=1", "-q clean test -Dx=1"),
        ("npm run test -- a.test.js", "run test"),
    ],
)
def test_without_selection(line, kept):
    (invocation,) = detect_line(line)
    command = next(command for command in declared().commands if command.boss == invocation.boss)
    assert Arguments.of(command, invocation).without_selection() == kept.split()
