"""`clawd export` and `clawd import`: the store, the settings and the user's characters in one JSON file."""

import json
import os
from pathlib import Path
from typing import IO, Any, NamedTuple

from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.files import decode, write_atomically
from clawd_wrap.base.folders import config_path
from clawd_wrap.base.secrets import mask_urls
from clawd_wrap.store import reading, transfer, writing

FORMAT = 2
SIZE_LIMIT = 256 << 20
_FRAME_BYTES = 100


class Arrival(NamedTuple):
    pets: int
    runs: int
    kept_files: list[str]
    """Settings files that differ here, and were left as they are."""


def export() -> tuple[bytes, int]:
    """Also says how many of the oldest runs were left out, so that `take_in` does not refuse the file."""
    folder = Path(config_path())
    paths = [*folder.glob("config.toml"), *folder.glob("characters/*.json")]
    files = {path.relative_to(folder).as_posix(): _text_of(path) for path in paths}
    with reading() as db:
        dumped, left_out = transfer.dump(db, SIZE_LIMIT - len(json.dumps(files)) - _FRAME_BYTES)
    data = json.dumps({"clawd_export": FORMAT, **dumped, "files": files}).encode() + b"\n"
    if len(data) > SIZE_LIMIT:
        raise ClawdError("the failing tests alone are past the limit of 256 MiB; `clawd forget` drops a project's")
    return data, left_out


def _text_of(path: Path) -> str:
    return mask_urls(decode(path.read_bytes()))


def take_in(source: IO[bytes], now: float) -> Arrival:
    exported = _parse(source)
    try:
        files = {name: text.encode() for name, text in exported["files"].items() if _is_ours(name)}
        with writing() as db:
            pets, runs = transfer.merge(db, exported, exported["clawd_export"], now)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise ClawdError(f"the export is damaged ({type(error).__name__}: {error}); nothing was imported") from error
    return Arrival(pets, runs, [name for name, data in files.items() if not _place(config_path(name), data)])


def _parse(source: IO[bytes]) -> dict[str, Any]:
    data = source.read(SIZE_LIMIT + 1)
    if len(data) > SIZE_LIMIT:
        raise ClawdError("the file is larger than the limit of 256 MiB")
    try:
        exported = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise ClawdError(f"the file is not a clawd export: {error}") from error
    if not isinstance(exported, dict) or "clawd_export" not in exported:
        raise ClawdError("the file is not a clawd export")
    if exported["clawd_export"] not in range(1, FORMAT + 1):
        raise ClawdError("the export is from a newer clawd; upgrade this one first")
    return exported


def _is_ours(name: str) -> bool:
    return name == "config.toml" or (
        os.path.dirname(name) == "characters" and name.endswith(".json") and name.isprintable()
    )


def _place(path: str, data: bytes) -> bool:
    """False if another file is in the way."""
    if os.path.exists(path):
        return _text_of(Path(path)) == mask_urls(data.decode())
    write_atomically(path, data)
    return True
