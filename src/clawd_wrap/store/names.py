"""Tests' names. Each is stored once, and runs refer to it by its id."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from clawd_wrap.store.documents import Db

LOST = "(a name lost to damage)"
_AT_ONCE = 900


def ids_for(db: Db, repository: str, names: Sequence[str], run_id: int) -> tuple[list[int], int]:
    """Also the bytes that the new ones among them take."""
    encoded = [name.encode(errors="surrogatepass") for name in names]
    prefix = repository.encode() + b"\0"
    digests = [int.from_bytes(hashlib.blake2b(prefix + name, digest_size=8).digest(), signed=True) for name in encoded]
    ids = dict(_select(db, "digest, id", "digest", digests))
    db.executemany("UPDATE names SET last_run = ? WHERE id = ?", [(run_id, number) for number in sorted(ids.values())])
    new = {digest: name for digest, name in zip(digests, encoded, strict=True) if digest not in ids}
    rows = [(digest, repository, run_id, name) for digest, name in new.items()]
    db.executemany("INSERT INTO names VALUES (NULL, ?, ?, ?, ?)", rows)
    ids.update(_select(db, "digest, id", "digest", list(new)))
    return [ids[digest] for digest in digests], sum(len(name) + len(prefix) for name in new.values())


def names_for(db: Db, ids: Sequence[int], known: dict[int, str]) -> list[str]:
    """`known` holds those that have been read, for the next call."""
    rows = _select(db, "id, name", "id", [number for number in ids if number not in known])
    known.update((number, _decoded(name)) for number, name in rows)
    return [known.get(number, LOST) for number in ids]


def _decoded(name: bytes) -> str:
    try:
        return name.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return LOST


def _select(db: Db, columns: str, key: str, values: Sequence[int]) -> Iterator[Any]:
    for start in range(0, len(values), _AT_ONCE):
        batch = values[start : start + _AT_ONCE]
        yield from db.execute(f"SELECT {columns} FROM names WHERE {key} IN ({','.join('?' * len(batch))})", batch)
