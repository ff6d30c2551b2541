"""Real pytest on a project with a syntax error."""

from clawd_wrap.agents.news import facts_of
from clawd_wrap.render.look import Look
from clawd_wrap.render.news import news
from clawd_wrap.repo.survey import check_in
from clawd_wrap.store import reading, runs
from tests.support.fights import PYTEST, ask, write_shop


def test_it_is_told_everywhere_until_a_rematch_loads_it(clawd, project, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    write_shop(project / "test_shop.py", test_tax="(")
    clawd("run", "--", *PYTEST)

    ((part,),) = (boss["unloaded"] for boss in ask("status")["bosses"])
    assert (part["name"], part["file"], part["line"]) == ("test_shop.py", "shop.py", 1)
    assert part["message"].startswith("SyntaxError")
    assert all("does not load" in clawd(command).stdout for command in ("last", "statusline"))
    assert check_in(str(project)).signals.unloaded == 1
    with reading() as db:
        (run,) = runs.latest(db, str(project))
    for told in (news(run.outcome, run.result, Look(colour=False)), facts_of(run)):
        assert "does not load" in told and "SyntaxError" in told

    write_shop(project / "test_shop.py", test_tax=True)
    assert clawd("rematch").returncode == 0
    status = ask("status")
    assert (status["bosses"], status["pet"]["xp"]) == ([], 0)
