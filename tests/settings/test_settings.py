import codecs
from pathlib import Path

import pytest

from clawd_wrap.base import cache, folders
from clawd_wrap.settings import load_settings, settings_path
from clawd_wrap.settings.editor import set_value
from clawd_wrap.settings.spec import catalog


@pytest.fixture
def config():
    path = Path(settings_path())
    path.parent.mkdir(parents=True)
    return path


def test_every_default_is_allowed():
    assert [key for key, setting in catalog().items() if not setting.accepts(setting.default)] == []


def test_set_keeps_comments(clawd, config):
    config.write_text('# mine\nname = "Ada"  # after the poet\n')
    for key, value in [("name", "12"), ("ascii", "true"), ("notes.folder", "a b")]:
        assert clawd("config", "set", key, value).returncode == 0
    assert config.read_text().startswith('# mine\nname = "12"  # after the poet\nascii = true\n')
    assert clawd("config", "get", "notes.folder").stdout == "a b\n"
    clawd("config", "unset", "name")
    assert load_settings().text("name") == "CLAWD"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("language", "de"), 'language must be one of "auto", "en", "fr"'), (("langage", "fr"), "did you mean language")],
)
def test_set_refuses(clawd, config, arguments, message):
    done = clawd("config", "set", *arguments)
    assert done.returncode == 1 and message in done.stderr and not config.exists()


@pytest.mark.parametrize("line", ["ambiguous_width = true", "log_days = 0", "name = 1979-05-27", "log_days = nan"])
def test_a_bad_value_is_named_and_its_default_used(config, line):
    config.write_text(f"{line}\npet = false\n")
    key, settings = line.split()[0], load_settings()
    assert key in settings.problems[0]
    assert (settings.values[key], settings.flag("pet")) == (catalog()[key].default, False)


def test_a_file_that_does_not_parse_is_left_alone(clawd, config):
    config.write_text("name = = 1\n")
    assert "line 1" in clawd("status").stderr
    assert clawd("config", "set", "pet", "false").returncode == 1
    assert config.read_text() == "name = = 1\n"


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16"), (codecs.BOM_UTF16_BE, "utf-16-be")]
)
def test_files_as_people_save_them(config, mark, encoding):
    config.write_bytes(mark + 'name = "Zoé"\r\n'.encode(encoding))
    assert (load_settings().text("name"), load_settings().problems) == ("Zoé", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_keeps_every_other_byte(config, encoding):
    text = '# café\r\nname = "Zoé"\r\npet = true\r\n'
    config.write_bytes(text.encode(encoding))
    set_value("pet", False)
    assert config.read_bytes() == text.replace("true", "false").encode(encoding)


def test_a_huge_file_is_refused(config):
    config.write_text("#" * (2 << 20))
    assert "limit" in load_settings().problems[0]


def test_a_damaged_cache_is_rebuilt(config):
    load_settings()
    Path(cache.cache_folder(), "settings.marshal").write_bytes(b"\x00junk")
    assert load_settings().text("name") == "CLAWD"


def test_the_folders_are_the_platforms(monkeypatch):
    import platformdirs

    monkeypatch.delenv("CLAWD_HOME")
    assert cache.cache_folder() == platformdirs.user_cache_dir("clawd")
    assert folders.state_path() == platformdirs.user_state_dir("clawd")


@pytest.mark.parametrize("typo", ["name = Bob", 'logs = "false"', "log = false", "shell.logs = false", 'name = "B'])
def test_a_typo_never_turns_logs_on_and_its_line_is_named(config, typo):
    config.write_text(f"pet = true\n{typo}")
    assert not load_settings().flag("logs") and "line 2" in load_settings().problems[0]


def test_nothing_is_sent_while_the_file_cannot_be_read(config):
    config.write_text("opinion = true\nrepo.github = true\nname = Bob\n")
    assert not any(map(load_settings().flag, ("opinion", "repo.github", "tell_claude", "ci.summary")))


def test_a_key_of_thousands_of_parts_is_refused(config):
    config.write_text("a." * 10_000 + "a = 1")
    assert "limit of 500 dots" in load_settings().problems[0]
