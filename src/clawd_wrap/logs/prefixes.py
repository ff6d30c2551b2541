"""What CI systems and containers put before every line."""

import itertools
import operator
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping

COLOURS = r"(?>(?:\x1b\[[0-9;]*+[mK])*)"
_SAMPLE = 8192
_SAMPLE_LINES = 30
_CLOCK = r"\d\d:\d\d:\d\d"
_INSTANT = rf"\d\d\d\d-\d\d-\d\d[T ]{_CLOCK}(?>(?:[.,]\d++)?)(?>(?:Z|[+-]\d\d:?\d\d)?)"


def line_start(pattern: str) -> re.Pattern[bytes]:
    return re.compile(rf"\n(?:{pattern})".encode(), re.MULTILINE)


def first_lines(block: bytes) -> bytes:
    """A sample of those that are not empty."""
    lines = block[:_SAMPLE].split(b"\n", 2 * _SAMPLE_LINES)[: 2 * _SAMPLE_LINES]
    return b"\n".join([b"", *itertools.islice(filter(None, lines), _SAMPLE_LINES)])


def leads_most_lines(pattern: re.Pattern[bytes], sample: bytes) -> bool:
    return len(pattern.findall(sample)) * 2 > sample.count(b"\n")


def by_lead(pattern: re.Pattern[bytes], block: bytes) -> Mapping[bytes, bytes]:
    """The lines of each lead, without it. `pattern` has the lead as its one group, which may be empty."""
    return _by_few_leads(pattern, block) or _by_any_leads(pattern, block)


def _by_few_leads(pattern: re.Pattern[bytes], block: bytes) -> dict[bytes, bytes] | None:
    """If the leads of the first lines are as wide as each other and lead all the lines, no pattern is needed."""
    leads = list(dict.fromkeys(pattern.findall(block[: block.rfind(b"\n", 0, _SAMPLE // 4)])))
    # The lead of an empty line may be cut short, and then is the start of another.
    whole = all(lead.removesuffix(b"\x1b[0m")[-1:].isspace() for lead in leads)
    if not (len(set(map(len, leads))) == 1 and whole and block.startswith(b"\n")):
        return None
    if len(leads) == 1:
        text = block.replace(b"\n" + leads[0], b"\n")
        return {leads[0]: text} if len(block) - len(text) == block.count(b"\n") * len(leads[0]) else None
    return _sorted_by_lead(block, leads)


def _sorted_by_lead(block: bytes, leads: list[bytes]) -> dict[bytes, bytes] | None:
    """A stable sort parts the lines in half the time of a search for each lead."""
    lead_of, rest_of = operator.itemgetter(slice(len(leads[0]))), operator.itemgetter(slice(len(leads[0]), None))
    lines = block.split(b"\n")[1:]
    lines.sort(key=lead_of)
    found = {
        lead: lines[bisect_left(lines, lead, key=lead_of) : bisect_right(lines, lead, key=lead_of)] for lead in leads
    }
    if sum(map(len, found.values())) != len(lines):
        return None
    return {lead: b"\n".join([b"", *map(rest_of, own)]) for lead, own in found.items()}


def _by_any_leads(pattern: re.Pattern[bytes], block: bytes) -> dict[bytes, bytes]:
    unfinished, *pieces = pattern.split(block)
    lines: defaultdict[bytes, list[bytes]] = defaultdict(lambda: [b""], {b"": [unfinished]})
    for lead, line in zip(pieces[::2], pieces[1::2], strict=True):
        lines[lead].append(line)
    return {lead: text for lead, own in lines.items() if (text := b"\n".join(own))}


_GITLAB = line_start(rf"{_INSTANT} [0-9a-f][0-9a-f][OE](?:[ +]|$)")
# Stream 00 is the runner's own, whose pieces never belong to a line of the script.
_GITLAB_CONTINUATION = line_start(r"\S{20,35}+ (?!00)[0-9a-f][0-9a-f][OE]\+")
_JENKINS = line_start(rf"\[{_INSTANT}\](?: |$)"), line_start(rf"{_CLOCK}(?>(?:\.\d\d\d)?)(?:  ?|$)")
# The first branch is the form of GitHub and Azure, which `re` matches faster. A viewer may paint a whole line.
_ISO = line_start(rf"[-0-9]{{10}}T[0-9:.]{{16}}Z |{COLOURS}{_INSTANT}(?: |$)")
_STAMPS = (_GITLAB, _ISO, *_JENKINS, line_start(rf"\[{_CLOCK}(?>(?:\.\d++)?)\](?: |$)"))
_JENKINS_NOTE = re.compile(rb"\x1b\[8mha:[\w+/=]*+\x1b\[0m")
_JENKINS_OPENING = line_start(r"Started by |\[Pipeline\] ")


class Timestamps:
    """Strips the kinds of timestamp that lead most lines. One that only some lines have is the program's own."""

    def __init__(self) -> None:
        self._layers: list[re.Pattern[bytes]] = []
        self._jenkins = False

    def strip(self, block: bytes) -> bytes:
        self._jenkins = self._jenkins or b"\x1b[8mha:" in block[:_SAMPLE] or bool(_JENKINS_OPENING.match(block))
        if self._jenkins and b"\x1b[8m" in block:
            block = _JENKINS_NOTE.sub(b"", block)
        for layer in self._layers:
            block = _without(layer, block)
        while len(self._layers) < 2 and (found := self._recognise(block)):
            self._layers.append(found)
            block = _without(found, block)
        return block

    def _recognise(self, block: bytes) -> re.Pattern[bytes] | None:
        # Jenkins stamps only the part of a build that asks for it.
        if self._jenkins and not self._layers and (found := next(filter(lambda s: s.search(block), _JENKINS), None)):
            return found
        sample = first_lines(block)
        return next((stamp for stamp in _STAMPS if leads_most_lines(stamp, sample)), None)


def _without(stamp: re.Pattern[bytes], block: bytes) -> bytes:
    if stamp is _GITLAB and b"+" in block:
        block = _GITLAB_CONTINUATION.sub(b"", block)
    return stamp.sub(b"\n", block)
