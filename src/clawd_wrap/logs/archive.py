"""Which files of a zip to read. GitHub and Azure store each job twice: whole, and in a folder step by step."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

_NUMBERED = re.compile(r"(?P<number>-?\d{1,10})_(?P<title>.+)\.txt")


def job_files(names: Iterable[str]) -> list[tuple[str, list[str]]]:
    """Each job's name, with the files that make up its log in order."""
    numbered: defaultdict[str, list[tuple[int, str, str]]] = defaultdict(list)
    others = []
    for name in sorted(set(names)):
        folder, file = posixpath.split(name)
        if match := _NUMBERED.fullmatch(file):
            numbered[folder].append((int(match["number"]), match["title"], name))
        elif file and not name.startswith("__MACOSX/"):
            others.append((name, [name]))
    whole = {(folder, _letters(title)) for folder, files in numbered.items() for _, title, _ in files}
    parents = {posixpath.dirname(folder) for folder in numbered}
    jobs = []
    for folder, files in numbered.items():
        parent, job = posixpath.split(folder)
        if not folder or folder in parents:
            jobs += [(title, [name]) for _, title, name in sorted(files)]
        elif (parent, _letters(job)) not in whole:
            jobs.append((job, [name for _, _, name in sorted(files)]))
    return jobs + others


def _letters(title: str) -> str:
    """A job's file and its folder lose different punctuation."""
    return "".join(filter(str.isalnum, title))
