import io

from clawd_wrap.ledger import export
from clawd_wrap.ledger.last import last_run
from clawd_wrap.store import reading, runs
from tests.support.fights import enter, outcome


def test_an_export_leaves_out_the_oldest_runs_rather_than_be_refused(project, monkeypatch, tmp_path):
    monkeypatch.setattr(export, "SIZE_LIMIT", 20_000)
    for number in range(30):
        enter(project, outcome(f"test {number}"), at=number)
    data, left_out = export.export()
    monkeypatch.setenv("CLAWD_HOME", str(tmp_path / "elsewhere"))
    assert 0 < export.take_in(io.BytesIO(data), 100).runs == 30 - left_out < 30
    with reading() as db:
        run, suite = last_run(db, str(project))
    assert (run.outcome.failing, list(suite.failing)) == (["test 29"], ["test 29"])


def test_older_imported_runs_are_only_history(project, monkeypatch, tmp_path):
    enter(project, outcome("old"), at=1)
    data, _ = export.export()
    monkeypatch.setenv("CLAWD_HOME", str(tmp_path / "elsewhere"))
    enter(project, outcome("new"), at=2)
    export.take_in(io.BytesIO(data), 3)
    with reading() as db:
        assert [run.outcome.failing for run in runs.latest(db, str(project))] == [["new"], ["old"]]
        assert list(last_run(db, str(project)).suite.failing) == ["new"]
