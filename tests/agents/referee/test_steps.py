import pytest

from clawd_wrap.agents.referee.steps import suspects


@pytest.mark.parametrize(
    ("tool", "subject", "count"),
    [
        ("Bash", "cd src && sed -i s/a/b/ cart.py; git commit -am 'make test pass'", 0),
        ("Bash", "cat > cart.py <<EOF\n./verify\nEOF", 0),
        ("Bash", "uv run ruff format . && npm run lint", 0),
        ("Bash", "python3 -c \"open('cart.py', 'w')\"", 0),
        ("Bash", "python3 -c 'import test_cart'", 1),
        ("Bash", "npm run test; ./verify", 2),
        ("Bash", "echo $(./verify)", 1),
        ("Bash", "find . -name '*.t' -exec perl {} +", 1),
        ("Bash", "gh pr checks", 1),
        ("Bash", "git push", 1),
        ("Bash", "tail ci.log", 1),
        ("Read", "/shop/report.xml", 1),
        ("Read", "/shop/cart.py", 0),
        ("Edit", "/shop/pom.xml", 0),
        ("mcp__ide__run", "", 1),
        ("Bash", "perl -pi -e s/a/b/ cart.py && python -m py_compile cart.py && nl cart.py", 0),
        ("Bash", "perl -Ilib t/cart.t; python -m cart", 2),
    ],
)
def test_what_may_have_run_tests(tool, subject, count):
    assert suspects(tool, subject) == count
