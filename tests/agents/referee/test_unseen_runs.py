import pytest

from clawd_wrap.agents.events import ToolCall
from clawd_wrap.agents.referee.unseen_runs import suspects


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
        ("shell", "git push", 1),
        ("shell", "tail ci.log", 1),
        ("read", "/shop/report.xml", 1),
        ("read", "/shop/cart.py", 0),
        ("edit", "/shop/pom.xml", 0),
        ("other", "", 1),
        ("shell", "perl -pi -e s/a/b/ cart.py && python -m py_compile cart.py && nl cart.py", 0),
        ("shell", "perl -Ilib t/cart.t; python -m cart", 2),
    ],
)
def test_what_may_have_run_tests(kind, subject, count):
    assert suspects(ToolCall(kind, subject)) == count
