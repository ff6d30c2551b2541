import pytest

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.referee.unseen_runs import last_unseen, suspects
from tests.support.git import git, init_repository


@pytest.mark.parametrize(
    ("kind", "subject", "count"),
    [
        ("shell", "cd src && sed -i s/a/b/ cart.py; git commit -am 'make test pass'", 0),
        ("shell", "cat > cart.py <<EOF\n./verify\nEOF", 0),
        ("shell", "uv run ruff format . && npm run lint", 0),
        ("shell", "python3 -c \"open('cart.py', 'w')\"", 0),
        ("shell", "python3 -c 'import test_cart'", 1),
        ("shell", "npm run test; ./verify", 2),
        ("shell", "echo $(./verify)", 1),
        ("shell", "find . -name '*.t' -exec perl {} +", 1),
        ("shell", "gh pr checks", 1),
        ("shell", "git push && gh pr create --fill", 0),
        ("shell", "tail server.log; docker compose logs web", 0),
        ("read", "/shop/cart.py", 0),
        ("edit", "/shop/pom.xml", 0),
        ("other", "", 1),
        ("shell", "perl -pi -e s/a/b/ cart.py && python -m py_compile cart.py && nl cart.py", 0),
        ("shell", "perl -Ilib t/cart.t; python -m cart", 2),
    ],
)
def test_what_may_have_run_tests(project, kind, subject, count):
    assert suspects(ToolCall(kind, subject), str(project)) == count


@pytest.mark.parametrize(
    ("script", "line", "count"),
    [("pytest", "git push", 1), ("pytest", "git push --no-verify", 0), ('git lfs pre-push "$@"', "git push", 0)],
)
def test_a_push_runs_tests_only_through_its_hook(project, script, line, count):
    init_repository(project)
    git(project, "config", "core.hooksPath", ".")
    (project / "pre-push").write_text(f"#!/bin/sh\n{script}\n")
    (project / "pre-push").chmod(0o755)
    assert suspects(ToolCall("shell", line), str(project)) == count


@pytest.mark.parametrize(
    ("log", "counts"),
    [("GET / 200", False), ("1 failed\n=== 2 passed in 0.1s ===", True), ("2 passed\n1 failed, 1 passed", False)],
)
@pytest.mark.parametrize("call", [ToolCall("shell", "tail -n 5 a.log"), ToolCall("read", "a.log")])
def test_a_log_counts_only_if_it_ends_in_passing_tests(project, call, log, counts):
    (project / "a.log").write_text(log)
    assert bool(last_unseen([call], [], str(project))) == counts
