"""Values that several tables hold, to JSON and back, and the compressed JSON of their large columns."""

import json
import zlib
from typing import Any

from clawd_wrap.compare.result import ChangedLine, Judgement
from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection

_NAME_SETS = ("passed_names", "skipped_names", "finished_units")


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 3)


def unpack(packed: bytes) -> Any:
    try:
        return json.loads(zlib.decompress(packed))
    except zlib.error as error:
        raise json.JSONDecodeError(str(error), "", 0) from error


def decode_selection(fields: list[Any]) -> Selection:
    paths, filters, target, variants = fields
    return Selection(tuple(paths), tuple(filters), target, tuple(variants))


def decode_failure(fields: list[Any]) -> Failure:
    failure = Failure(*fields)
    if failure.cause is None:
        return failure
    message, frames, report = failure.cause
    return failure._replace(cause=Cause(message, tuple(Frame(*frame) for frame in frames), report))


def decode_judgement(fields: list[Any]) -> Judgement:
    judgement = Judgement(*fields)
    return judgement._replace(lines=tuple(ChangedLine(*line) for line in judgement.lines))


def encode_outcome(outcome: Outcome) -> dict[str, Any]:
    return outcome._asdict() | {name: sorted(getattr(outcome, name)) for name in _NAME_SETS}


def decode_outcome(fields: dict[str, Any]) -> Outcome:
    decoded: dict[str, Any] = {name: frozenset(fields[name]) for name in _NAME_SETS}
    decoded |= {name: tuple(fields.get(name, ())) for name in ("roots", "unreached", "retried")}
    decoded |= {name: tuple(map(decode_failure, fields.get(name, ()))) for name in ("failures", "unloaded")}
    return Outcome(**fields | decoded)
