"""Tells linear time from worse by how CPU time grows with the text, which a busy machine does not change."""

import math
import operator
import random
import signal
import time

from tests.faults import LONG
from tests.faults.patterns.floods import floods

ROUNDS = 30 if LONG else 1
"""Of random ways through the pattern, besides the plainest."""
NEGLIGIBLE = 0.0002
"""Seconds. The quickest quadratic pattern takes longer than this on a flood of scale 1."""
PATIENCE = 1
"""Seconds of CPU after which a match is given up."""


def worst_flood(use):
    """A flood on which the pattern takes more than linear time, or None."""
    choosers = [operator.itemgetter(0), *[random.Random(use.pattern.pattern).choice] * ROUNDS]
    tried = sorted({flood for choose in choosers for flood in floods(use.pattern, choose)})
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    try:
        return next((flood for flood in tried if _outgrows(use, flood)), None)
    finally:
        signal.signal(signal.SIGVTALRM, handler)


def _outgrows(use, flood):
    """Each limit lies halfway between linear and quadratic growth. The small scales only save time."""
    if (cost := _cost(use, flood, 1)) < NEGLIGIBLE:
        return False
    if cost == math.inf:
        return True
    cost = min(cost, _cost(use, flood, 1))
    return all(_cost(use, flood, scale) > scale**1.5 * cost for scale in (3, 16, 16))


def _cost(use, flood, scale):
    text = flood.text(scale)
    text = text.encode("latin-1", "replace") if isinstance(use.pattern.pattern, bytes) else text
    method = getattr(use.pattern, use.method)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        start = time.thread_time()
        method(text)
        return time.thread_time() - start
    except TimeoutError:
        return math.inf
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _give_up(*_):
    raise TimeoutError
