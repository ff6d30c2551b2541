import json
import sys

import pytest

from clawd_wrap.registry import plugins, validation
from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.sdk.selection import Invocation, Selection
from tests.support.ci_logs import pytest_output

IMPORTS = "import sys\nfrom clawd_wrap.api import *\n"
READER = "class Odd(Reader):\n    boss = 'ODD'\n    {}\n@hookimpl\ndef clawd_readers(): return [Odd]"
COMMANDS = "@hookimpl\ndef clawd_commands({}): {}"
BROKEN = {
    "import_error": ("import no_such_module", "No module named 'no_such_module'"),
    "syntax_error": ("def (", "SyntaxError"),
    "exits": ("print('bye'); sys.exit(7)", "SystemExit: 7"),
    "hook_exits": (COMMANDS.format("", "sys.exit(7)"), "SystemExit: 7"),
    "hook_raises": (COMMANDS.format("", "1 / 0"), "ZeroDivisionError"),
    "unknown_hook": ("@hookimpl\ndef clawd_reader(): return []", "there is no hook clawd_reader"),
    "unknown_argument": (COMMANDS.format("colour", "return []"), "colour"),
    "no_list": (COMMANDS.format("", "return Command('ODD', 'odd')"), "clawd_commands must return a list"),
    "number": (COMMANDS.format("", "return 3"), "not iterable"),
    "no_command": (COMMANDS.format("", "return ['odd']"), "must give a Command or a Launcher, not 'odd'"),
    "wrong_field": (COMMANDS.format("", "return [Command('ODD', ['odd'])]"), "Command.programs must be a str"),
    "no_reader": ("@hookimpl\ndef clawd_readers(): return [int]", "must give subclasses of Reader"),
    "no_boss": (READER.format("boss = None"), "Odd.boss must be a str"),
    "bad_regex": (READER.format("summary = '(a'"), "Odd has a bad pattern '(a'"),
    "bad_wake": (READER.format("wake = '(?i)a'"), "Odd has a bad pattern '(?i)a'"),
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    site = tmp_path / "site"
    monkeypatch.setenv("PYTHONPATH", str(site))
    (site / "odd-1.0.dist-info").mkdir(parents=True)
    (site / "odd-1.0.dist-info" / "METADATA").write_text("Metadata-Version: 2.1\nName: odd\nVersion: 1.0\n")

    def install(**sources):
        entries = "".join(f"{name} = odd_{name}\n" for name in sources)
        (site / "odd-1.0.dist-info" / "entry_points.txt").write_text(f"[clawd]\n{entries}")
        for name, source in sources.items():
            (site / f"odd_{name}.py").write_text(f"{IMPORTS}{source}\n")
        return site

    return install


def failures_seen(clawd, project):
    """What `scan` and `run` make of a red run, with what each said on stderr."""
    (project / "log").write_bytes(pytest_output(["test_a"]))
    scan = clawd("scan", "--json", "--dry-run", "log")
    run = clawd("run", "--report", "report", "--", "sh", "-c", "cat log; exit 1")
    assert (scan.returncode, run.returncode, run.stdout.encode()) == (0, 1, pytest_output(["test_a"]))
    counts = json.loads(scan.stdout)["failed"], json.loads((project / "report").read_text())["failed"]
    return counts, [scan.stderr, run.stderr]


def test_the_built_in_plugins_are_listed_and_sound(clawd):
    listed = json.loads(clawd("plugins", "--json").stdout)["plugins"]
    assert "PYTEST" in next(plugin["bosses"] for plugin in listed if plugin["name"] == "python")
    assert all(plugin["built_in"] and not plugin["broken"] for plugin in listed)
    for command in plugins.installed().commands():
        validation.vet_command(command)
    for reader in plugins.installed().readers():
        validation.vet_reader(reader)


def test_every_kind_of_broken_plugin_is_explained(clawd, install):
    install(fine=READER.format("pass"), **{name: source for name, (source, _) in BROKEN.items()})
    listed = {plugin["name"]: plugin for plugin in json.loads(clawd("plugins", "--json").stdout)["plugins"]}
    for name, (_, reason) in BROKEN.items():
        assert reason in listed[name]["broken"][name]
        assert not listed[name]["bosses"]
    assert (listed["fine"]["bosses"], listed["fine"]["broken"]) == (["ODD"], {})
    assert "  exits             broken, skipped: SystemExit: 7\n" in clawd("plugins").stdout


def test_broken_plugins_are_named_and_skipped(clawd, install, project):
    install(**{name: source for name, (source, _) in BROKEN.items()})
    detect = clawd("detect", "--json", "pytest")
    counts, complaints = failures_seen(clawd, project)
    assert (json.loads(detect.stdout)["boss"], counts) == ("PYTEST", (1, 1))
    for complaint in (*complaints, detect.stderr):
        assert complaint.count("\n") == 1
        assert all(name in complaint for name in BROKEN)


def test_one_broken_plugin_comes_with_its_reason(clawd, install):
    install(exits=BROKEN["exits"][0])
    assert clawd("detect", "pytest").stderr == "clawd: plugin exits skipped: SystemExit: 7\n"


def test_a_reader_that_exits_while_reading_is_skipped(clawd, install, project):
    install(late=READER.format("wake = '='\n    @on('=')\n    def bar(self, match): sys.exit(7)"))
    counts, complaints = failures_seen(clawd, project)
    assert counts == (1, 1)
    assert complaints == ["clawd: reader odd_late.Odd skipped: SystemExit: 7\n"] * 2


def test_a_wrong_answer_to_a_later_hook_is_skipped(install, monkeypatch):
    source = "@hookimpl\ndef clawd_rematch(): return ['odd', '-k']\n@hookimpl\ndef clawd_excerpt(): return 'text'"
    monkeypatch.syspath_prepend(install(answers=source))
    loaded = plugins.Plugins()
    assert not loaded.broken
    assert loaded.rematch("ODD", Invocation("ODD", (), 0), [Failure("a")]) is None
    assert loaded.excerpt("ODD", Failure("a"), []) is None


@pytest.fixture
def load(install, monkeypatch):
    """The plugins with these among them, in this process."""

    def load(**sources):
        monkeypatch.syspath_prepend(install(**sources))
        try:
            return plugins.Plugins()
        finally:
            for name in sources:
                sys.modules.pop(f"odd_{name}", None)

    return load


def excerpt(mark, body):
    return f"@hookimpl({mark})\ndef clawd_excerpt(boss): {body}"


def excerpt_from(loaded):
    return loaded.excerpt("ODD", Failure("a"), [])


def test_tryfirst_and_trylast_decide_who_answers(load):
    last, plain = excerpt("trylast=True", "return ['last']"), excerpt("", "return ['plain']")
    assert excerpt_from(load(a=last, b=plain)) == ["plain"]
    assert excerpt_from(load(c=last, d=plain, e=excerpt("tryfirst=True", "return ['first']"))) == ["first"]


def test_a_plugin_overrules_the_report_that_a_reader_kept(load):
    answers = {"a": excerpt("", "return ['mine']"), "b": excerpt("trylast=True", "return ['last']")}
    assert load(b=answers["b"]).excerpt("ODD", Failure("a"), [], ["kept"]) == ["kept"]
    assert load(**answers).excerpt("ODD", Failure("a"), [], ["kept"]) == ["mine"]


def test_wrappers_of_both_styles_nest_and_a_broken_one_is_skipped(load):
    loaded = load(
        plain=excerpt("tryfirst=True", "return [boss]"),
        new=excerpt("wrapper=True", "return [*(yield), 'inner']"),
        early=excerpt("wrapper=True", "1 / 0; yield"),
        late=excerpt("wrapper=True", "yield; return 'text'"),
        old=excerpt("hookwrapper=True, tryfirst=True", "got = yield; got.force_result([*got.get_result(), 'outer'])"),
    )
    assert excerpt_from(loaded) == ["ODD", "inner", "outer"]


def test_an_optional_hook_may_be_unknown(load):
    assert not load(ahead="@hookimpl(optionalhook=True)\ndef clawd_later(): pass").broken


def boss_of(clawd, line):
    return json.loads(clawd("detect", "--json", line).stdout)["boss"]


def claiming(boss, mark):
    return f"@hookimpl({mark})\ndef clawd_commands(): return [Command('{boss}', 'pytest')]"


def test_the_marks_order_commands_among_the_built_in_ones(clawd, install):
    install(a=claiming("LAST", "trylast=True"))
    assert boss_of(clawd, "pytest") == "PYTEST"
    install(a=claiming("PLAIN", ""), b=claiming("FIRST", "tryfirst=True"))
    assert boss_of(clawd, "pytest") == "FIRST"


def test_a_wrapper_sees_the_built_in_commands(clawd, install):
    wrapper = "@hookimpl(wrapper=True)\ndef clawd_commands(): "
    without = "return [[each for each in one if getattr(each, 'boss', '') != 'PYTEST'] for one in (yield)]"
    install(filter=wrapper + without, wrong=wrapper + "(yield).clear(); return [['odd']]")
    assert (boss_of(clawd, "pytest"), boss_of(clawd, "go test")) == (None, "GO")
    assert "must give a Command or a Launcher, not 'odd'" in clawd("plugins").stdout


@pytest.mark.parametrize("name", ["other, mine", "Odd"], ids=["its name", "its package"])
def test_a_variable_switches_a_plugin_off(clawd, install, monkeypatch, name):
    install(mine="print('imported', file=sys.stderr)\n" + claiming("MINE", ""))
    assert boss_of(clawd, "pytest") == "MINE"
    monkeypatch.setenv("CLAWD_DISABLE_PLUGINS", name)
    listed = clawd("plugins")
    assert (boss_of(clawd, "pytest"), listed.stderr) == ("PYTEST", "")
    assert "switched off by CLAWD_DISABLE_PLUGINS" in listed.stdout


def test_a_wrong_answer_about_a_selection_is_skipped(load):
    answer = "@hookimpl\ndef clawd_selected(): return {}"
    loaded = load(wrong=answer.format("{'a': 'yes'}"), right=answer.format("{'a': True}"))
    assert loaded.selected("ODD", Selection(), "", [Failure("a")]) == {"a": True}
