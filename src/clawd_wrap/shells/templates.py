"""Fills the templates in shell/."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from clawd_wrap.base.bundled import bundled, launcher_argv
from clawd_wrap.cmdline.declarations import declared
from clawd_wrap.shells import programs
from clawd_wrap.shells.dialects import Branch, Sh
from clawd_wrap.shells.programs import Program

_BLANK = re.compile(r"#?__([A-Z]+)__")


def fill(template: str, dialect: Sh, **values: str) -> str:
    """The template without its comments. All blanks are filled in one pass, so a value is never read as a blank."""
    launcher = launcher_argv()
    values |= {
        "clawd": dialect.words(launcher),
        "python": dialect.quote(launcher[0]),
        "home": dialect.quote(os.path.realpath(os.path.expanduser("~"))),
        "library": dialect.quote(os.__file__),
        "script": dialect.quote(launcher[-1]),
    }
    with open(bundled(f"shell/{template}"), encoding="utf-8") as file:
        code = "".join(line for line in file if line.strip() and not line.lstrip().startswith("# "))
    return _BLANK.sub(lambda blank: values[blank[1].lower()], code)


def tables(dialect: Sh, skipped: Sequence[str], saved: str | None) -> dict[str, str]:
    """The values that come from the plugins' declarations. `saved` is the file that will hold them, if any."""
    known = declared()
    grouped = programs.programs(known)

    def wanted(names: list[str]) -> list[str]:
        return [name for name in names if name.rpartition("/")[2] not in skipped]

    names = wanted(programs.names(known))
    return {
        "kinds": "\n".join(_kinds(grouped, dialect)),
        "words": "\n".join(_words(grouped, dialect)),
        "names": dialect.words(names),
        "locations": dialect.words(wanted(programs.locations(known))),
        "latecomers": dialect.words(wanted(programs.latecomers(known))),
        "listed": "\n".join(_listed(names, dialect, saved)) if saved else "",
        "saved": dialect.quote(saved or "/"),
    }


def _listed(names: list[str], dialect: Sh, saved: str) -> Iterator[str]:
    """Spares the shell the search of today's PATH. A link could later point to an older folder, so none is listed."""
    for folder in dict.fromkeys(os.get_exec_path()):
        if folder == os.path.realpath(folder) and not re.search(r"^/mnt/./|/sbin$|[*?\\]", folder):
            found = [name for name in names if shutil.which(name, path=folder)]
            yield dialect.branch([folder], dialect.listing(found, saved))


def _kinds(grouped: dict[Program, list[str]], dialect: Sh) -> Iterator[str]:
    by_code: dict[str, list[str]] = {}
    for program, names in grouped.items():
        by_code.setdefault(_kind(program, dialect), []).extend(names)
    return (dialect.branch(names, code) for code, names in by_code.items())


def _kind(program: Program, dialect: Sh) -> str:
    if program.bare:
        return dialect.choice(dialect.first_argument, [(program.idle, "return 1")]) + "; return 0"
    flags = {"starts": program.starts, "roams": program.roams}
    return "; ".join(dialect.assign(name, "1") for name, on in flags.items() if on)


def _words(grouped: dict[Program, list[str]], dialect: Sh) -> Iterator[str]:
    for program, names in grouped.items():
        verbs = [(words, dialect.assign("verb", role)) for role, words in program.verbs]
        if branches := list(_unshadowed([(program.cues, "return 0"), *verbs])):
            yield dialect.branch(names, dialect.choice(dialect.current_word, branches))


def _unshadowed(branches: list[Branch]) -> Iterator[Branch]:
    """Without the patterns that an earlier one already matches."""
    earlier: list[str] = []
    for globs, body in branches:
        start = len(earlier)
        for glob in globs:
            if not any(fnmatchcase(glob, other) for other in earlier):
                earlier.append(glob)
        if left := earlier[start:]:
            yield left, body
