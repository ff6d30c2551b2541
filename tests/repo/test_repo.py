import json
import os
from pathlib import Path

import pytest

from clawd_wrap.game.vitals import Signals, Vitals
from clawd_wrap.repo.survey import check_in
from clawd_wrap.store.connection import store_path
from tests.repo.helpers import commit, give_away, run_tests, snapshot
from tests.support.git import git


def signals(tree):
    return check_in(str(tree)).signals


def test_a_plain_folder_has_no_vitals_and_gets_no_store(project):
    assert check_in(str(project)).vitals == Vitals()
    assert not os.path.exists(store_path())


def test_no_commits(tree):
    assert check_in(str(tree)).vitals == Vitals()


def test_no_git_program(tree, monkeypatch):
    commit(tree)
    monkeypatch.setenv("PATH", "")
    assert signals(tree) == Signals()


def test_a_broken_repository(project):
    (project / ".git").write_text("gitdir: gone")
    assert signals(project) == Signals()
    assert "not a git repository" in check_in(str(project)).problems[0]


def test_another_owner_is_named_and_nothing_thrives(tree, clawd, monkeypatch):
    commit(tree)
    run_tests(tree)
    give_away(tree, monkeypatch)
    done = clawd("repo", "--report", "r.json")
    assert "project is unreadable to git" in done.stdout
    assert f"another user owns it. If you trust it, run: git config --global --add safe.directory {tree}" in done.stderr
    assert json.loads(Path("r.json").read_text())["mood"] is None
    assert check_in(str(tree)).mood == "content"


def test_a_quiet_week_starves(tree):
    commit(tree, days_ago=8)
    visit = check_in(str(tree))
    assert (visit.vitals.hunger, visit.mood) == (0, "hungry")


def test_markers_are_whole_words_in_tracked_text(tree):
    (tree / "sub").mkdir()
    (tree / "a:1\n.py").write_text("# TODO: one\n# FIXME(x) two\nHACKER = TODOS\n# todo\n")
    (tree / "sub/b.c").write_text("/* HACK */\r\n")
    (tree / "binary").write_bytes(b"\0 TODO")
    commit(tree)
    (tree / "untracked").write_text("TODO")
    git(tree, "config", "color.ui", "always")
    found = signals(tree / "sub")
    assert (found.markers, found.files) == (3, 3)


def test_stale_branches_and_unpushed_work(tree, tmp_path):
    commit(tree, days_ago=40)
    git(tree, "branch", "old")
    git(tree, "branch", "develop")
    assert ((found := signals(tree)).stale_branches, found.unpushed) == (1, None)
    git(tree, "init", "-q", "--bare", tmp_path / "origin")
    git(tree, "remote", "add", "origin", tmp_path / "origin")
    git(tree, "push", "-q", "origin", "main")
    commit(tree)
    git(tree, "checkout", "-q", "--detach")
    commit(tree)
    assert ((found := signals(tree)).stale_branches, found.unpushed) == (1, 2)
    assert check_in(str(tree)).vitals.social == 80


def test_a_shallow_clone_does_not_know_the_frequency(tree, tmp_path):
    commit(tree)
    commit(tree)
    git(tree, "clone", "-q", "--depth=1", tree.as_uri(), tmp_path / "shallow")
    assert signals(tree).commits_this_week == 2
    assert signals(tmp_path / "shallow").commits_this_week is None
    assert check_in(str(tmp_path / "shallow")).vitals.hunger == 100


def test_a_linked_work_tree_even_from_inside_a_git_hook(tree, tmp_path, monkeypatch):
    commit(tree)
    git(tree, "worktree", "add", "-q", tmp_path / "linked")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert signals(tmp_path / "linked").commits_this_week == 1


def test_health_follows_the_ledger(project):
    run_tests(project, verdict="crashed")
    assert check_in(str(project)).vitals.health is None
    run_tests(project)
    assert check_in(str(project)).vitals.health == 100
    run_tests(project, failing=["test_a"])
    assert signals(project)[:4] == (1, 10, 2, 1)
    assert check_in(str(project)).mood == "sick"


def test_nothing_is_written_and_no_configured_program_runs(tree, tmp_path, clawd):
    (tree / "a.txt").write_text("TODO\n")
    (tree / ".gitattributes").write_text("* filter=x diff=x\n")
    commit(tree)
    clawd("repo")
    signed = git(tree, "cat-file", "commit", commit(tree)).replace("\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n\n")
    (tmp_path / "signed").write_text(signed)
    git(tree, "update-ref", "HEAD", git(tree, "hash-object", "-w", "-t", "commit", tmp_path / "signed"))
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\ntouch '{tmp_path}/sprung'\n")
    trap.chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "gpg.program", "filter.x.clean", "diff.x.textconv", "diff.external"):
        git(tree, "config", key, trap)
    git(tree, "config", "log.showSignature", "true")
    os.utime(tree / "a.txt", (1, 1))
    before = snapshot(tree)
    sheet = json.loads(clawd("repo", "--json").stdout)
    assert (sheet["signals"]["markers"], sheet["earned"]["commits"]) == (1, 1)
    assert snapshot(tree) == before
    assert not (tmp_path / "sprung").exists()
    git(tree, "log", "-1")
    assert (tmp_path / "sprung").exists()


def test_the_command_writes_its_reports_and_card(tree, clawd):
    commit(tree)
    run_tests(tree, failing=["test_a"])
    shown = clawd("repo", "--report", "r.md", "--card", "card.svg")
    assert (shown.returncode, shown.stderr) == (0, "")
    assert "project is sick" in shown.stdout
    assert "| health | 34 | 1 failing, 0/1 runs green |" in Path("r.md").read_text()
    assert "<svg" in Path("card.svg").read_text()
    clawd("repo", "--report", "r.json")
    sheet = json.loads(Path("r.json").read_text())
    assert (sheet["schema"], sheet["mood"], sheet["failures"]) == (1, "sick", 1)
    assert (sheet["pet"]["name"], sheet["pet"]["form"], sheet["pet"]["mood"]) == ("CLAWD", "baby", "fighting")
    assert sheet["pet"]["species"]


def test_a_report_goes_to_standard_output_or_into_a_new_folder(project, clawd):
    assert clawd("repo", "--report", "-").stdout.startswith("### project is content")
    assert list(project.iterdir()) == []
    clawd("repo", "--report", "out/r.md")
    assert Path("out/r.md").read_text().startswith("### project is content")


def test_two_documents_cannot_share_standard_output(project, clawd):
    done = clawd("repo", "--json", "--card", "-")
    assert (done.returncode, done.stdout) == (2, "")
    assert "standard output" in done.stderr


def test_an_egg_keeps_its_species_secret(project, clawd):
    assert json.loads(clawd("repo", "--json").stdout)["pet"]["species"] is None


def test_an_unusable_store_still_gives_vitals(tree, clawd):
    commit(tree)
    os.makedirs(store_path())
    done = clawd("repo", "--json")
    assert (done.returncode, json.loads(done.stdout)["vitals"]["hunger"]) == (0, 83)
    assert "cannot use the store" in done.stderr


@pytest.mark.parametrize("option", ["--report", "--card"])
def test_an_unwritable_file_is_named(project, clawd, option):
    (project / "file").touch()
    done = clawd("repo", option, "file/x")
    assert done.returncode == 1
    assert "file/x" in done.stderr
