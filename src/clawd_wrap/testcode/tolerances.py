"""Reads a comparison of two numbers that allows for some difference, in any library's spelling."""

from typing import NamedTuple

from clawd_wrap.testcode.terms import Term, arguments, called, is_constant, is_op, lookup

_IN_DIGITS = {"almostequal": 7, "closeto": 2}
_IN_UNITS = ("indelta", "equal", "equals", "areequal", "equalswithdelta")


class Tolerance(NamedTuple):
    actual: Term
    expected: Term
    most: float


def tolerance(check: Term) -> Tolerance | None:
    """None also if the size of the difference cannot be told."""
    try:
        if called(check) == "isclose" and len(given := arguments(check)) > 1:
            return _of_isclose(given)
        return _of_approx(check) if is_op(check, "==") else _of_assertion(check)
    except (ValueError, OverflowError):
        return None


def _of_approx(check: Term) -> Tolerance | None:
    approx, actual = sorted(check.parts[:2], key=lambda side: called(side) != "approx")
    if called(approx) != "approx" or not arguments(approx):
        return None
    expected, *options = arguments(approx)
    if any(option.kind != "pair" for option in options):
        return None
    relative, absolute = lookup(options, "rel"), lookup(options, "abs")
    share = float(relative.text) if relative else 0 if absolute else 1e-6
    return _wider(actual, expected, share, float(absolute.text) if absolute else 1e-12)


def _of_isclose(given: tuple[Term, ...]) -> Tolerance | None:
    actual, expected = sorted(given[:2], key=is_constant)
    relative, absolute = lookup(given, "rel_tol"), lookup(given, "abs_tol")
    if len(given) > 2 + bool(relative) + bool(absolute):
        return None
    return _wider(actual, expected, float(relative.text) if relative else 1e-9, float(absolute.text) if absolute else 0)


def _wider(actual: Term, expected: Term, share: float, difference: float) -> Tolerance:
    size = abs(float(expected.text)) if expected.kind == "number" else 1
    return Tolerance(actual, expected, max(share * size, difference))


def _of_assertion(check: Term) -> Tolerance | None:
    if check.kind != "check" or len(check.parts) < 2:
        return None
    actual, expected = sorted(check.parts[:2], key=is_constant)
    options = check.parts[2:]
    given = lookup(options, "places") or next(iter(options), None)
    if delta := lookup(options, "delta") or (given if check.text in _IN_UNITS else None):
        return Tolerance(actual, expected, float(delta.text))
    if check.text not in _IN_DIGITS:
        return None
    digits = int(given.text) if given else _IN_DIGITS[check.text]
    return Tolerance(actual, expected, 10.0**-digits / 2)
