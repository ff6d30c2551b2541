"""Which files of a zip to read. GitHub and Azure store each job twice: whole, and in a folder step by step."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipInfo

from clawd_wrap.base.errors import ClawdError

MEMBER_LIMIT = 20_000

_NUMBERED = re.compile(r"(?P<number>-?\d{1,10})_(?P<title>.+)\.txt")


def check_members(members: Sequence[ZipInfo]) -> None:
    if len(members) > MEMBER_LIMIT:
        raise ClawdError(f"the zip holds more than {MEMBER_LIMIT:,} files")
    for member in members:
        if member.flag_bits & 1:
            raise ClawdError(f"{member.filename} in the zip is encrypted")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ClawdError(f"{member.filename} in the zip is not packed with deflate: unpack it first")


def job_files(members: Sequence[ZipInfo]) -> list[tuple[str, list[ZipInfo]]]:
    """Each job's name, with the files that make up its log in order. A zip can hold one name twice."""
    numbered: defaultdict[str, list[tuple[int, str, ZipInfo]]] = defaultdict(list)
    others = []
    for member in sorted(members, key=lambda member: member.filename):
        folder, file = posixpath.split(member.filename)
        if match := _NUMBERED.fullmatch(file):
            numbered[folder].append((int(match["number"]), match["title"], member))
        elif file and not member.filename.startswith("__MACOSX/"):
            others.append((member.filename, [member]))
    whole = {(folder, _letters(title)) for folder, files in numbered.items() for _, title, _ in files}
    parents = {posixpath.dirname(folder) for folder in numbered}
    jobs = []
    for folder, files in numbered.items():
        files.sort(key=lambda file: file[0])
        parent, job = posixpath.split(folder)
        if not folder or folder in parents:
            jobs += [(title, [member]) for _, title, member in files]
        elif (parent, _letters(job)) not in whole:
            jobs.append((job, [member for _, _, member in files]))
    return jobs + others


def _letters(title: str) -> str:
    """A job's file and its folder lose different punctuation."""
    return "".join(filter(str.isalnum, title))
