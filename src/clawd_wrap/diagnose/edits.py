"""The difference between two trees, as edits that can be applied one by one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clawd_wrap.testcode.paths import Role, role_of
from clawd_wrap.testcode.restoring import with_old_tests
from clawd_wrap.worktree.changes import Hunk, hunks_of, uncommitted_paths
from clawd_wrap.worktree.scratch.tree import LINK, PLAIN, File, Tree

_LFS_POINTER = b"version https://git-lfs"
_LIKELIEST_FIRST = (Role.SUBJECT, Role.MANIFEST, Role.CONFIGURATION, Role.TEST, Role.EXPECTATION, Role.DOCUMENT)


class Edit(NamedTuple):
    hunk: Hunk
    whole: str = ""
    """What happened to the file, if that cannot be split: "added", "deleted", "binary" or "mode or line ends"."""


class Difference:
    def __init__(self, old: Tree, new: Tree) -> None:
        self._old, self._new = old, new
        paths = sorted(old.differences(new), key=lambda path: _LIKELIEST_FIRST.index(role_of(path)))
        self._before, self._after = dict(old.each_file(paths)), dict(new.each_file(paths))
        self._by_path = {path: _edits(path, self._before.get(path), self._after.get(path)) for path in paths}
        self.edits = [edit for edits in self._by_path.values() for edit in edits]

    def applied(self, edits: Iterable[Edit]) -> Tree:
        """The old tree with only these."""
        chosen = defaultdict(list)
        for edit in edits:
            chosen[edit.hunk.path].append(edit.hunk)
        return self._old.replacing({path: self._file(path, hunks) for path, hunks in chosen.items()})

    def _file(self, path: str, hunks: list[Hunk]) -> File | None:
        if len(hunks) == len(self._by_path[path]):
            return self._after.get(path)
        lines = self._before[path].content.splitlines(keepends=True)
        for hunk in sorted(hunks, key=lambda hunk: -hunk.old_start):
            lines[hunk.old_start - 1 : hunk.old_start - 1 + len(hunk.old_lines)] = hunk.new_lines
        return self._before[path]._replace(content=b"".join(lines))


def _edits(path: str, before: File | None, after: File | None) -> list[Edit]:
    old, new = (file.content if file else b"" for file in (before, after))
    everything = Hunk(path, 1, old.splitlines(keepends=True), 1, new.splitlines(keepends=True))
    if b"\0" in old or b"\0" in new:
        return [Edit(Hunk(path, 1, [], 1, []), "binary")]
    if before is None or after is None:
        return [Edit(everything, "added" if after else "deleted")]
    if LINK in (before.mode, after.mode):
        return [Edit(everything)]
    return [Edit(hunk) for hunk in hunks_of(path, old, new)] or [Edit(Hunk(path, 1, [], 1, []), "mode or line ends")]


def lines_today(hunks: Sequence[Hunk], made_in: Tree, today: Tree) -> list[tuple[int, int] | None]:
    """The first and last line of each in today's file, if there is one. Removed lines are where they would be."""
    paths = {hunk.path for hunk in hunks}
    then, now = made_in.read(paths), today.read(paths)
    later = {path: list(hunks_of(path, then.get(path, b""), now[path])) for path in now}
    lengths = {path: max(len(content.splitlines()), 1) for path, content in now.items()}

    def span(hunk: Hunk) -> tuple[int, int]:
        first = _moved(hunk.new_start, later[hunk.path])[0]
        last = _moved(hunk.new_start + max(len(hunk.new_lines), 1) - 1, later[hunk.path])[1]
        return min(first, lengths[hunk.path]), min(last, lengths[hunk.path])

    return [span(hunk) if hunk.path in now else None for hunk in hunks]


def _moved(line: int, hunks: Iterable[Hunk]) -> tuple[int, int]:
    """The lines that stand for it after those hunks."""
    shift = 0
    for hunk in hunks:
        if line < hunk.old_start:
            break
        if line < hunk.old_start + len(hunk.old_lines) and len(hunk.old_lines) != len(hunk.new_lines):
            return hunk.new_start, hunk.new_start + max(len(hunk.new_lines), 1) - 1
        shift += len(hunk.new_lines) - len(hunk.old_lines)
    return line + shift, line + shift


def with_tests_of(tests: Tree, code: Tree, root: str) -> Tree:
    """`root` is the suite's folder. Raises CannotSpliceError."""
    paths = tests.differences(code)
    of_tests, of_code, changed = tests.read(paths), code.read(paths), dict[str, File | None]()
    for path in paths:
        content = with_old_tests(path, of_tests.get(path), of_code.get(path), root)
        if content != of_code.get(path):
            entry = tests.files.get(path)
            changed[path] = None if content is None else File(entry.mode if entry else PLAIN, content)
    return code.replacing(changed)


class Checkouts:
    """Commits as git would check them out here, as far as today's files show it: line ends, LFS, sparseness."""

    def __init__(self, today: Tree, head: str) -> None:
        self._location, self._head = today.location, Tree.load(today.location, head)
        differing = self._head.differences(today)
        edited = uncommitted_paths(today.location, head, today.origin)
        unedited = set() if edited is None else set(differing).difference(edited)
        unedited |= {path for path, file in self._head.each_file(differing) if file.content.startswith(_LFS_POINTER)}
        self._on_disk = dict.fromkeys(unedited) | dict(today.each_file(unedited))

    def tree(self, commit: str) -> Tree:
        tree, head = Tree.load(self._location, commit), self._head.files
        return tree.replacing(
            {path: file for path, file in self._on_disk.items() if tree.files.get(path) == head[path]}
        )
