"""Deletes what the store holds of one project.

That is its rows in every table with a `repository` column, and the documents that are keyed by one of its work trees,
that name one, or that are keyed by a chat which worked nowhere else.
"""

import json
from typing import Any

from clawd_wrap.store.documents import Db, storable
from clawd_wrap.worktree.position import Location

_TABLES = """SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name = 'repository'"""
_OF_THE_PET = ("pet", "focus", "departure")

Document = tuple[str, str, Any]


def forget(db: Db, location: Location) -> int:
    """Returns how many runs went."""
    repository = storable(location.repository)
    others = db.execute("SELECT DISTINCT project FROM runs WHERE repository = ?", (repository,)).fetchall()
    for project in {repository, storable(location.top), *(project for (project,) in others)}:
        _forget_documents(db, project, repository)
    tables = [table for (table,) in db.execute(_TABLES)]
    return {each: db.execute(f"DELETE FROM {each} WHERE repository = ?", (repository,)).rowcount for each in tables}[
        "runs"
    ]


def _forget_documents(db: Db, project: str, repository: str) -> None:
    rows = db.execute("SELECT kind, key, body FROM documents")
    documents = [(kind, key, json.loads(body)) for kind, key, body in rows if kind not in _OF_THE_PET]
    keys = {project, *_own_chats(db, documents, project, repository), *_transcripts(documents, project)}
    doomed = [(kind, key) for kind, key, body in documents if _belongs(kind, key, body, project, keys)]
    db.executemany("DELETE FROM documents WHERE kind = ? AND key = ?", doomed)


def logs_in_use(db: Db) -> set[str]:
    return {log for (body,) in db.execute("SELECT body FROM runs") if (log := json.loads(body)["log"])}


def _belongs(kind: str, key: str, body: object, project: str, keys: set[str]) -> bool:
    by_chat = key.partition(" ")[0] in keys - {project} or kind.rpartition(" ")[2] in keys
    return key in keys or key.endswith(f" {project}") or by_chat or _project_in(body) == project


def _own_chats(db: Db, documents: list[Document], project: str, repository: str) -> set[str]:
    query = "SELECT DISTINCT session, project FROM runs WHERE session IS NOT NULL AND (project = ? OR repository != ?)"
    places = set(db.execute(query, (project, repository)))
    for _, _, body in documents:
        if isinstance(body, dict) and body.get("session") and (where := _project_in(body)):
            places.add((body["session"], where))
    here = {chat for chat, where in places if where == project}
    here |= {key for kind, key, body in documents if kind == "chat" and storable(body.get("cwd", "")) == project}
    return here - {chat for chat, where in places if where != project} - {""}


def _transcripts(documents: list[Document], project: str) -> set[str]:
    own = (body for _, _, body in documents if isinstance(body, dict) and _project_in(body) == project)
    return {storable(body["transcript"]) for body in own if body.get("transcript")}


def _project_in(body: object) -> str | None:
    """A document names its project under that key, or as its first item."""
    named = body.get("project") if isinstance(body, dict) else body[0] if isinstance(body, list) and body else None
    return storable(named) if isinstance(named, str) else None
