"""Whether a check still demands all that an earlier one did."""

import functools
import operator
from collections.abc import Sequence

from clawd_wrap.testcode import vocabulary
from clawd_wrap.testcode.code_under_test import ApiChange
from clawd_wrap.testcode.terms import (
    FALSE,
    FROM_SETUP,
    NULL,
    Term,
    arguments,
    called,
    is_constant,
    is_op,
    length,
    lookup,
    truth,
    walk,
)
from clawd_wrap.testcode.tolerances import tolerance

_ORDER = {"<": operator.lt, "<=": operator.le}
_WITH_ARGUMENTS = ("lastcalledwith", "calledoncewith", "calledexactlyoncewith")
_STRICTER = {"calledwith": _WITH_ARGUMENTS, "anycall": _WITH_ARGUMENTS, "called": ("calledwith", *_WITH_ARGUMENTS)}
_ROUNDING = 1.000001
_ANY_ERROR = ("Exception", "BaseException", "Error", "StandardError", "Throwable")
_APPROXIMATE = ("closeto", "almostequal", "indelta", "inepsilon", "equal", "equals", "areequal")
_PARTIAL = ("defined", "instance", "instanceof", "isinstance", "match", "matchobject", "property", "regex", "notempty")


class Strictness:
    def __init__(self, api: ApiChange) -> None:
        self.api = api
        self._alike = functools.cache(self._compare)

    def keeps(self, old: Term, new: Term) -> bool:
        if self.alike(old, new):
            return True
        if (wide := tolerance(old)) and (narrow := tolerance(new)):
            return narrow.most <= wide.most * _ROUNDING and self._all_alike(wide[:2], narrow[:2], is_input=False)
        if is_op(old, "in") and is_op(new, "==") and self._reads_key(old, new):
            return True
        if old.kind == new.kind == "check" and new.text in _STRICTER.get(old.text, ()):
            shared = new.parts[:1] if old.text == "called" else new.parts
            return self._all_alike(old.parts, shared, is_input=False)
        if called(old) in ("is_ok", "is_some", "is_err") and old.parts[0].kind == "member":
            return self._has_variant(old.parts[0].parts[0], new, is_error=called(old) == "is_err")
        if old.kind == "raises":
            return new.kind == "raises" and self._raises_as_much(old.parts, new.parts)
        if is_op(old, "in") and is_op(new, "in"):
            return _is_longer(new.parts[0], old.parts[0]) and self.alike(old.parts[1], new.parts[1])
        if is_op(new, "=="):
            return any(self._follows(old, subject, value) for subject, value in (new.parts[:2], new.parts[1::-1]))
        if is_op(old, *_ORDER) and is_op(new, *_ORDER):
            return self._is_tighter(old, new)
        return is_op(old, "not") and self._follows_from_truth(old.parts[0], new)

    def alike(self, old: Term, new: Term, *, is_input: bool = False) -> bool:
        """The same, but for names that the code changed too and for inputs that set-up code provides."""
        if old == new:
            return True
        if is_input and FROM_SETUP in (old.origin, new.origin):
            return vocabulary.is_stand_in(old) or not vocabulary.is_stand_in(new)
        return self._alike(old, new, is_input)

    def _has_variant(self, result: Term, new: Term, *, is_error: bool) -> bool:
        """Of a Rust `Result` or `Option`, whose `Ok`, `Some` and `unwrap` were dropped in reading."""
        if not (is_op(new, "==") or called(new) == "matches") or not any(self.alike(result, t) for t in walk(new)):
            return False
        words = {term.text for term in walk(new)}.difference(term.text for term in walk(result))
        if is_error:
            return not words.isdisjoint(("Err", "unwrap_err", "expect_err"))
        return not any(word in ("Err", "None", "_", "false") or word.startswith(("unwrap_", "is_")) for word in words)

    def _reads_key(self, membership: Term, equality: Term) -> bool:
        return any(self.alike(Term("index", "", membership.parts[::-1]), side) for side in equality.parts)

    def _compare(self, old: Term, new: Term, is_input: bool) -> bool:
        if (fields := (_field(old), _field(new))) != (None, None):
            return self.alike(fields[0] or old, fields[1] or new, is_input=is_input)
        if old.kind != new.kind:
            return self._differ_in_form(old, new, is_input)
        if old.text != new.text and not (old.kind in ("name", "member") and self.api.renamed(old.text, new.text)):
            return False
        if old.kind == "call":
            return self.alike(old.parts[0], new.parts[0]) and self._same_arguments(old, new)
        if old.kind in ("index", "pair") and len(old.parts) == len(new.parts) == 2:
            return self._same_entry(old, new, is_input)
        is_input = is_input or (old.kind == "member" and old.parts[0].kind == "call")
        orders = (new.parts, new.parts[::-1]) if is_op(old, "==") else (new.parts,)
        if old.kind == "list" and all(part.kind == "pair" for part in (*old.parts, *new.parts)):
            return set(old.parts) == set(new.parts) or self._all_alike(old.parts, new.parts, is_input)
        return any(self._all_alike(old.parts, parts, is_input) for parts in orders)

    def _all_alike(self, old: Sequence[Term], new: Sequence[Term], is_input: bool) -> bool:
        return len(old) == len(new) and all(self.alike(a, b, is_input=is_input) for a, b in zip(old, new, strict=True))

    def _differ_in_form(self, old: Term, new: Term, is_input: bool) -> bool:
        """`shop.tax` for `tax`, a method that became a property, or the first of the values that are now returned."""
        if {old.kind, new.kind} == {"name", "member"}:
            qualified = old if old.kind == "member" else new
            is_path = all(term.kind in ("name", "member") for term in walk(qualified))
            return old.text == new.text and (
                is_path or (self.api.takes_other_parameters(new.text) and not vocabulary.is_stand_in(new))
            )
        if old.kind == "call" and not arguments(old) and self.api.became_attribute(called(old)):
            return self.alike(old.parts[0], new)
        is_first = new.kind == "index" and new.parts[1:] == (Term("number", "0"),)
        return is_first and old.kind == "call" and self.alike(old, new.parts[0], is_input=is_input)

    def _same_entry(self, old: Term, new: Term, is_input: bool) -> bool:
        key = 0 if old.kind == "pair" else 1
        before, after = old.parts[key], new.parts[key]
        is_renamed = before.kind == after.kind == "string" and self.api.renamed(before.text, after.text)
        return (is_renamed or self.alike(before, after)) and self.alike(
            old.parts[1 - key], new.parts[1 - key], is_input=is_input
        )

    def _same_arguments(self, old: Term, new: Term) -> bool:
        before, after = arguments(old), arguments(new)
        is_input = called(new) != "approx"
        if self._all_alike(_keywords_sorted(before), _keywords_sorted(after), is_input):
            return True
        is_relabelled = any((a.kind == "pair") != (b.kind == "pair") for a, b in zip(before, after, strict=False))
        if is_relabelled and self._all_alike(_unlabelled(before), _unlabelled(after), is_input):
            return True
        spelt_out = [self.api.with_defaults(called(new), given) for given in (before, after)]
        if spelt_out[0] and spelt_out[1] and self._all_alike(spelt_out[0], spelt_out[1], is_input):
            return True
        fewer, more = sorted((_unlabelled(before), _unlabelled(after)), key=len)
        return self.api.takes_other_parameters(called(new)) and set(fewer) <= set(walk(*more))

    def _raises_as_much(self, old: Sequence[Term], new: Sequence[Term]) -> bool:
        offered = _unlabelled(new)
        demanded = [part for part in _unlabelled(old) if called(part) not in _ANY_ERROR or part.kind == "call"]
        return all(any(self.alike(part, other) or _is_longer(other, part) for other in offered) for part in demanded)

    def _follows(self, old: Term, subject: Term, value: Term) -> bool:
        """From knowing exactly what `subject` is."""
        if is_constant(subject) or not any(self.alike(part, subject) for part in walk(old)):
            return False
        if self.alike(old, subject):
            return truth(value) is not False and value.kind != "call"
        if is_op(old, "not"):
            return self._contradicts(old.parts[0], subject, value)
        others = [part for part in old.parts if not self.alike(part, subject)]
        if len(others) == len(old.parts):
            return _holds_for_a_part(old, value)
        if is_op(old, *_ORDER):
            low, high = (value if self.alike(part, subject) else part for part in old.parts[:2])
            return _in_order(old.text, low, high) is not False
        if is_op(old, "in") and others:
            return _is_in(value, others[0]) if self.alike(old.parts[0], subject) else _is_in(others[0], value)
        if is_op(old, "=="):
            return any(called(other) == "approx" and arguments(other)[:1] == (value,) for other in others)
        if old.kind == "check" and old.text in _APPROXIMATE:
            return value in others[:1]
        return (old.text in _PARTIAL or called(old) == "isinstance") and value != NULL

    def _contradicts(self, denied: Term, subject: Term, value: Term) -> bool:
        if self.alike(denied, subject):
            return truth(value) is False or value == Term("list")
        if is_op(denied, "in"):
            return is_constant(value) and not _is_in(denied.parts[0], value)
        return is_op(denied, "==") and value not in denied.parts and any(self.alike(p, subject) for p in denied.parts)

    def _follows_from_truth(self, denied: Term, new: Term) -> bool:
        """What is true is not null."""
        return is_op(denied, "==") and denied.parts[1] in (NULL, FALSE) and self.alike(denied.parts[0], new)

    def _is_tighter(self, old: Term, new: Term) -> bool:
        (old_low, old_high), (new_low, new_high) = old.parts[:2], new.parts[:2]
        order = "<" if (old.text, new.text) == ("<", "<=") else "<="
        if self.alike(old_high, new_high):
            return bool(_in_order(order, old_low, new_low)) or (old_low == new_low and order == "<=")
        return self.alike(old_low, new_low) and bool(_in_order(order, new_high, old_high))


def implies_length(equality: Term, demand: Term) -> bool:
    """The one compares a value with a list of the length that the other demands of it."""
    if not (is_op(equality, "==") and is_op(demand, "==")):
        return False
    subject, whole = equality.parts[:2]
    return whole.kind == "list" and demand.parts == (length(subject), Term("number", str(len(whole.parts))))


def _field(term: Term) -> Term | None:
    """The value of `input.title`, where the test wrote `input` out."""
    if term.kind not in ("member", "index") or term.parts[0].kind != "list":
        return None
    return lookup(term.parts[0].parts, term.text or term.parts[-1].text)


def _keywords_sorted(given: Sequence[Term]) -> list[Term]:
    return sorted(given, key=lambda part: part.parts[0].text if part.kind == "pair" else "")


def _unlabelled(given: Sequence[Term]) -> list[Term]:
    return [part.parts[1] if part.kind == "pair" else part for part in given]


def _holds_for_a_part(old: Term, whole: Term) -> bool:
    """A check of a length or a field, now that the whole value is compared."""
    if whole.kind not in ("list", "call", "string"):
        return False
    if not is_op(old, "=="):
        return True
    measure, expected = old.parts[:2]
    if called(measure) in ("len", "length", "size") and whole.kind != "call":
        return expected.text == str(len(whole.parts or whole.text))
    return expected in walk(whole)


def _in_order(order: str, low: Term, high: Term) -> bool | None:
    try:
        return bool(_ORDER[order](float(low.text), float(high.text)))
    except ValueError:
        return None


def _is_in(part: Term, whole: Term) -> bool:
    return _is_longer(whole, part) or part in walk(whole)


def _is_longer(text: Term, part: Term) -> bool:
    return text.kind == part.kind == "string" and part.text in text.text
