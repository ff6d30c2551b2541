"""The bosses and the runs that are going: the little that a display needs from the ledger."""

from clawd_wrap.game.scene import LIVE_LAPSES, Boss, Live
from clawd_wrap.store import documents, keys
from clawd_wrap.store.documents import Db, storable


def in_project(db: Db, project: str) -> list[Boss]:
    """Those of its current branch."""
    return [
        Boss(each.key.boss, each.key.folder(storable(project)), each.hp, each.peak, each.fought_at, each.unloaded)
        for each in keys.current(db, project)
        if each.peak or (each.unloaded and each.fought_at)
    ]


def dismiss(db: Db, session: str) -> None:
    """The bosses that this session fought last leave without reward. Their failing sets stay."""
    db.execute("UPDATE suites SET peak = 0, fought_at = 0 WHERE session = ? AND fought_at > 0", (storable(session),))


def hand_over(db: Db, old_session: str, new_session: str) -> None:
    """After /clear, the same pane goes on under a new session id."""
    update = "UPDATE suites SET session = ? WHERE session = ? AND fought_at > 0"
    db.execute(update, (storable(new_session), storable(old_session)))


def is_project(db: Db, folder: str, *, with_manifest: bool) -> bool:
    query = "SELECT 1 FROM suites WHERE repository = ? AND has_manifest >= ? LIMIT 1"
    return db.execute(query, (storable(folder), with_manifest)).fetchone() is not None


def live_runs(db: Db, project: str) -> list[Live]:
    return [Live(*run) for where, run in documents.every(db, "live").values() if where == project]


def beat(db: Db, key: str, project: str, run: Live) -> None:
    documents.put(
        db, "live", key, [project, run._replace(root=storable(run.root))], lapses_at=run.beat_at + LIVE_LAPSES
    )


def end_live(db: Db, key: str) -> None:
    documents.delete(db, "live", key)
