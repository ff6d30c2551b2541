"""Points paths in the user's project and environments at their copies."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

_LARGEST_TEXT = 4 << 20
# Not the end of a longer path, nor the host of a URL. A compiler's -I and -L run into their value.
_STARTS = r"(?:(?<![\w.~-])(?<!:/)|(?<=-[IL]))"
_ENDS = r"(?![\w.-])"


class Relocation:
    """The copy of /a/b is FOLDER/a/b, so relative paths lead where they did."""

    def __init__(self, folder: str, originals: Iterable[str]) -> None:
        self.folder = folder
        spellings = {spelling for path in originals for spelling in (path, os.path.realpath(path))}
        self._copies = {spelling: folder + os.path.realpath(spelling) for spelling in spellings}
        longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        self._pattern = re.compile(f"{_STARTS}(?:{longest_first}){_ENDS}")

    def text(self, text: str) -> str:
        if not any(spelling in text for spelling in self._copies):
            return text
        return self._pattern.sub(lambda match: self._copies[match[0]], text)

    def copy_link(self, source: Path, target: Path) -> None:
        target.symlink_to(self.text(os.readlink(source)))

    def copy_file(self, source: Path, target: Path) -> None:
        """It keeps its age, so that a build takes the sources, which are written later, to be newer."""
        shutil.copy2(source, target)
        if target.stat().st_size > _LARGEST_TEXT or b"\0" in (content := target.read_bytes()):
            return
        if (moved := os.fsencode(self.text(os.fsdecode(content)))) != content:
            target.unlink()  # it may be read-only
            target.write_bytes(moved)
            shutil.copystat(source, target)
