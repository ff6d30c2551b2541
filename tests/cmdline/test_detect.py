import json
import shlex
from pathlib import Path

import pytest

from clawd_wrap.api import Command
from clawd_wrap.cmdline import detect
from clawd_wrap.cmdline.declarations import bosses, declared, manifests
from clawd_wrap.cmdline.detect import detect_argv, detect_line
from clawd_wrap.cmdline.vocabulary import may_run_tests

CORPUS = Path(__file__).parents[1] / "corpus"
LABELLED = [json.loads(line) for line in (CORPUS / "commands.jsonl").read_text().splitlines()]
EXAMPLES = [command for command in declared().commands if command.example]


def only(line):
    (invocation,) = detect_line(line)
    assert may_run_tests(line)
    return invocation


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case["command"][:50])
def test_labelled_lines(case):
    found = detect_line(case["command"])
    assert [invocation.boss in case["boss"] for invocation in found[:1]] == [True] * bool(case["boss"])
    if found:
        assert case["partial"] in (None, found[0].partial)
        assert may_run_tests(case["command"])


@pytest.mark.parametrize("command", EXAMPLES, ids=lambda command: command.example)
def test_each_example_fights_its_own_boss(command):
    assert only(command.example).boss == command.boss


def test_every_boss_has_one_example():
    assert sorted(command.boss for command in EXAMPLES) == sorted(bosses())


def test_manifests():
    assert "go.mod" in manifests("GOTESTSUM")
    assert manifests("NO SUCH BOSS") == ()


@pytest.mark.parametrize(
    ("line", "paths", "filters", "target"),
    [
        ("pytest -q", ["."], [], ""),
        ("pytest -v --tb short -n 4 -p no:cacheprovider --junitxml out.xml -rfE -W error", ["."], [], ""),
        ("pytest -kx", ["."], ["-k=x"], ""),
        ("pytest -k=x", ["."], ["-k=x"], ""),
        ("pytest -vk x", ["."], ["-k=x"], ""),
        ("pytest --lf", ["."], ["--last-failed"], ""),
        ("pytest b/ ./a.py", ["a.py", "b"], [], ""),
        ("pytest ./a.py::t[x/../y]", ["a.py"], ["a.py::t[x/../y]"], ""),
        ("pytest a.py $MORE", ["."], ["$MORE", "a.py"], ""),
        ("pytest --pyargs shop", ["."], ["shop"], ""),
        ("PYTEST_ADDOPTS='-q -m slow' pytest", ["."], ["-m=slow"], ""),
        ("export PYTEST_ADDOPTS=--lf; pytest", ["."], ["--last-failed"], ""),
        ("ls | xargs -n 1 pytest", ["."], ["$(xargs)"], ""),
        ("python -m unittest discover -s tests -p 'test_*.py'", ["tests"], [], ""),
        ("python -m unittest discover tests '*_it.py'", ["tests"], ["--pattern=*_it.py"], ""),
        ("go test ./pkg", ["pkg/*.go"], [], ""),
        ("go test -timeout 30s ./pkg/... --run=A", ["pkg"], ["-run=A"], ""),
        ("go test example.com/shop/cart", [], ["example.com/shop/cart"], ""),
        ("go test ./... -args -case big", ["."], ["-case big"], ""),
        ("gotestsum -f dots -- -run A ./a", ["a/*.go"], ["-run=A"], ""),
        ("cargo test --features a -j 2 -- --skip slow", [], ["--skip=slow"], ""),
        ("jest -w 2 --bail 1 src/a.test.js", ["src/a.test.js"], [], ""),
        ("jest cart 'a.*b'", [], ["a.*b", "cart"], ""),
        ("vitest --reporter dot --changed", ["."], ["--changed"], ""),
        ("pnpm -F web exec jest", [], ["--filter=web"], ""),
        ("rspec -p 'spec/a_spec.rb[1:2]'", ["spec/a_spec.rb"], ["spec/a_spec.rb[1:2]"], ""),
        ("npm test --silent -- --verbose --reporter dot", [], [], "test"),
        ("npm run test:unit", [], [], "test:unit"),
        ("npm test -- --ci -t adds", [], ["-t adds"], "test"),
        ("pnpm test --coverage --grep adds", [], ["--grep adds"], "test"),
        ("yarn workspace web run test", [], ["workspace web"], "test"),
        ("make -j$(nproc) check V=1", [], [], "test"),
        ("make -j test-unit ARGS='-k a'", [], ["ARGS=-k a"], "test-unit"),
        ("tox -e py312 -- -q", [], ["-e=py312"], "test"),
        ("nx run api:test", [], ["api"], "test"),
        ("turbo run build test -F web", [], ["--filter=web"], "test"),
        ("mvn -B -pl core verify", [], ["--projects=core"], ""),
        ("gradle :app:test", [], [":app:test"], ""),
        ("sbt 'project core' test", [], ["project core"], ""),
        ("rebar3 do eunit, ct", [], [], ""),
    ],
)
def test_selections(line, paths, filters, target):
    assert only(line).selection[:3] == (tuple(paths), tuple(filters), target)


@pytest.mark.parametrize(
    ("line", "variants"),
    [
        ("jest -c e2e.json", ["--config=e2e.json"]),
        ("rebar3 ct", ["ct"]),
        ("mvn verify", ["+verify"]),
        ("go test -tags db ./...", ["+-tags=db"]),
    ],
)
def test_variants_pick_another_suite_without_narrowing(line, variants):
    invocation = only(line)
    assert (invocation.selection.variants, invocation.selection.filters, invocation.partial) == (
        tuple(variants),
        (),
        False,
    )


@pytest.mark.parametrize(
    ("line", "boss"),
    [
        ("coverage run --source app -m pytest", "PYTEST"),
        ("python -m coverage run manage.py test", "DJANGO"),
        ("python3 -Bmpytest", "PYTEST"),
        ("$PYTHON -m pytest", "PYTEST"),
        ("uvx --with tox-uv tox", "TOX"),
        ("uv run -m pytest", "PYTEST"),
        ("conda run -n dev pytest-3", "PYTEST"),
        ("mise exec node@22 -- npm test", "NPM"),
        ("node --experimental-vm-modules node_modules/jest/bin/jest.js", "JEST"),
        ("npx nyc --reporter lcov mocha", "MOCHA"),
        ("bun run test", "BUN"),
        ("sh ./gradlew check", "GRADLE"),
        ("bash -euo pipefail -c 'go test ./...'", "GO"),
        ("docker exec -i app bash <<EOF\ncargo test\nEOF", "CARGO"),
        ("eval 'mix test'", "EXUNIT"),
        ("mix do compile + test", "EXUNIT"),
        ("kubectl -n ci exec -it pod -- pytest", "PYTEST"),
        ("su - ci -c 'make check'", "MAKE"),
        ("go run gotest.tools/gotestsum@latest", "GOTESTSUM"),
        ("julia --project test/runtests.jl", "JULIA"),
        ('py"te"s\\t', "PYTEST"),
        ("check() { pytest; }; check", "PYTEST"),
    ],
)
def test_launchers(line, boss):
    assert only(line).boss == boss


@pytest.mark.parametrize(
    "line",
    [
        "check() { pytest; }",
        "mvn install -DskipTests",
        "gradle build -x test",
        "gradle assembleAndroidTest",
        "npm test -- --help",
        "npm run",
        "npm view test",
        "yarn add -D jest",
        "tox -e lint,docs",
        "nx build api",
        "make -n test",
        "swift test list",
        "stack build",
        "rails generate test",
        "python -c pytest",
        "bash -n -c pytest",
        "docker run pytest",
        "env " * 50 + "true",
        "",
    ],
)
def test_lines_that_run_no_test(line):
    assert detect_line(line) == []


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("pytest", {"fail_fast": False, "owns_exit": True, "piped": False, "folder": ".", "launcher": False}),
        ("pytest -xq", {"fail_fast": True}),
        ("pytest --maxfail=0", {"fail_fast": False}),
        ("cargo test", {"fail_fast": True}),
        ("cargo test --no-fail-fast", {"fail_fast": False}),
        ("npm test -- --bail", {"fail_fast": True, "launcher": True, "partial": False}),
        ("jest -c e2e.json", {"partial": False}),
        ("cd a && make -C b test", {"folder": "a/b"}),
        ("cargo test --manifest-path core/Cargo.toml", {"folder": "core"}),
        ("uv run --directory api pytest -q", {"folder": "api", "arguments_at": 5}),
        ("A=1 python -m pytest -q", {"argv": ("python", "-m", "pytest", "-q"), "arguments_at": 3, "offset": 4}),
        ("time exec pytest", {"argv": ("pytest",), "arguments_at": 1, "offset": 10}),
        ("cd a; bash -c 'cd b; pytest' | cat", {"folder": "a/b", "offset": 6, "piped": True, "owns_exit": False}),
        ("x=`pytest`", {"offset": None}),
        ("sudo -u ci pytest", {"contained": True, "offset": 0}),
        ("clawd run --quiet -- pytest", {"wrapped": True, "offset": None}),
        ("bash -c 'clawd run -- pytest'", {"wrapped": True, "offset": None}),
    ],
)
def test_facts(line, facts):
    invocation = only(line)
    assert {name: getattr(invocation, name) for name in facts} == facts


def test_an_argument_list_is_not_read_as_shell():
    assert detect_argv(["pytest", "-k", "a; jest"])[0].selection.filters == ("-k=a; jest",)
    assert [each.boss for each in detect_argv(shlex.split("bash -c 'pytest; jest'"))] == ["PYTEST", "JEST"]
    assert detect_argv([]) == []


def test_a_declaration_that_raises_is_named_and_skipped(monkeypatch, capfd):
    broken = Command("BROKEN", "broken", select=lambda arguments: 1 / 0)
    monkeypatch.setattr(detect, "program", {"broken": [broken], "fine": [Command("FINE", "fine")]}.get)
    assert [each.boss for each in detect_line("broken; fine")] == ["FINE"]
    assert "BROKEN" in capfd.readouterr().err
