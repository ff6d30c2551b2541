"""Tells what runs leave behind, such as caches and junit.xml, from the files that they test."""

import os
from collections.abc import Sequence

RunTimes = Sequence[tuple[float, float]]
"""The start and end of recent runs."""

CACHES = frozenset(
    {".coverage", ".hypothesis", ".mypy_cache", ".pytest_cache", ".ruff_cache", "__pycache__", "htmlcov"}
    | {".git", ".gradle", ".nox", ".tox", ".venv", "node_modules", "target"}
)
"""Names that are left out unless git tracks them."""

# Source files are in neither list, since people edit them during a long run.
_OUTPUT_ENDINGS = tuple(b".cache .cov .db .info .lcov .log .out .prof .profraw .sqlite .sqlite3 .tap .trx".split())
_DATA_ENDINGS = tuple(b".csv .html .json .jsonl .md .txt .xml".split())
_REPORT_WORDS = (b"junit", b"report", b"result", b"coverage")
_REDIRECTION_SECONDS = 2
_LOCK_FILES = frozenset(
    b"Cargo.lock Gemfile.lock Manifest.toml Package.resolved bun.lock deno.lock go.sum go.work.sum mix.lock".split()
    + b"package-lock.json packages.lock.json pdm.lock pixi.lock pnpm-lock.yaml pubspec.lock uv.lock yarn.lock".split()
)


def is_lock_file(path: bytes) -> bool:
    """Build tools write these as a run begins."""
    return path.rpartition(b"/")[2] in _LOCK_FILES


def _may_be_report(path: bytes, *, tracked: bool) -> bool:
    """Tracked data, such as package.json or a stored expectation, has to be named like a report."""
    if is_lock_file(path):
        return not tracked
    if path.endswith(_DATA_ENDINGS):
        return not tracked or any(word in path.lower() for word in _REPORT_WORDS)
    return path.endswith(_OUTPUT_ENDINGS) or path.rpartition(b"/")[2].startswith(b".coverage")


def is_report(top: bytes, path: bytes, run_times: RunTimes, *, tracked: bool) -> bool:
    """Whether this is a data file that was last written during a run, or emptied for one by the shell."""
    if not _may_be_report(path, tracked=tracked):
        return False
    try:
        status = os.lstat(os.path.join(top, path))
    except OSError:
        return False
    if not (status.st_size or tracked):
        return True
    lead = 0 if status.st_size else _REDIRECTION_SECONDS
    return any(start - lead <= status.st_mtime <= end for start, end in run_times)
