import os

import pytest

from clawd_wrap.ledger.logs import LOGS_KEPT, RunLog, read_log
from clawd_wrap.settings import Settings, load_settings
from tests.support.ci_logs import pytest_output
from tests.support.fights import ask


def log_with(**values):
    return RunLog(Settings(load_settings().values | values, []))


def test_a_log_is_private_and_keeps_both_ends(home):
    log = log_with(log_limit_kb=16)
    for chunk in (b"start", *[b"." * 9999] * 50, b"end"):
        log.feed(chunk)
    name = log.save()
    data = read_log(name)
    assert data.startswith(b"start") and data.endswith(b"end") and b"were not kept" in data and len(data) < 17_000
    assert (home / "clawd/logs" / name).stat().st_mode & 0o777 == 0o600


def test_logs_are_capped_in_age_and_number_and_can_be_off(home):
    old = log_with().save()
    os.utime(home / "clawd/logs" / old, (0, 0))
    log_with().save()
    assert read_log(old) is None
    for _ in range(LOGS_KEPT + 3):
        log_with().save()
    assert (len(os.listdir(home / "clawd/logs")), log_with(logs=False).save()) == (LOGS_KEPT, None)


def test_old_logs_go_after_logs_are_turned_off(home):
    old = log_with().save()
    os.utime(home / "clawd/logs" / old, (0, 0))
    log_with(logs=False).save()
    assert read_log(old) is None


@pytest.mark.parametrize("witness", [("run", "--", "sh", "-c", "cat source; exit 1"), ("scan", "source")])
def test_a_replay_that_is_scanned_does_not_count_again(clawd, project, witness):
    (project / "source").write_bytes("\x1b[1mcafé\x1b[0m\tau lait\r\n".encode() + pytest_output(["a"]))
    clawd(*witness)
    (project / "saved").write_text(clawd("last", "--log").stdout)
    assert "counted before" in clawd("scan", "saved").stdout
    assert len(ask("history")["runs"]) == 1


def test_only_our_own_logs_are_pruned_and_none_while_the_settings_are_unreadable(home):
    ours, theirs = home / "clawd/logs" / log_with().save(), home / "clawd/logs/server.log"
    for path in (ours, theirs):
        path.touch()
        os.utime(path, (0, 0))
    (home / "clawd/config.toml").write_text("log_days = 3650\nname = Bob\n")
    assert RunLog(load_settings()).save() is None and ours.exists()
    log_with().save()
    assert (ours.exists(), theirs.exists()) == (False, True)


@pytest.mark.parametrize("repeats", [1, 9000])
def test_a_secret_is_masked_across_reads_and_cuts(monkeypatch, repeats):
    monkeypatch.setenv("DEPLOY_TOKEN", "QQQQ1ZZZZ")
    log = log_with(log_limit_kb=16)
    for chunk in [b"\xff QQQQ", b"1ZZZZ"] * repeats:
        log.feed(chunk)
    data = read_log(log.save())
    assert data.startswith(b"\xff [redacted]") and b"Q" not in data and b"Z" not in data


def test_one_project_does_not_push_out_anothers_logs(project, tmp_path, monkeypatch):
    quiet = log_with().save()
    monkeypatch.chdir(tmp_path)
    for _ in range(LOGS_KEPT + 1):
        log_with().save()
    assert read_log(quiet) is not None
