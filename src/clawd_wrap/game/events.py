"""What each event outside a fight does to the pet."""

from clawd_wrap.game.pet import Effect

HATCHING = Effect(hatches=True)
PETTING = Effect(pettings=1, reaction="petted")
BASH_CALL = Effect(xp=1)
FAILED_BASH_CALL = Effect(xp=1, reaction="failed_command")
DENIED_COMMAND = Effect(reaction="failed_command")
COMMIT = Effect(xp=20, commits=1, reaction="commit")

_HIT_PERCENT = 80
_MISS_TOKENS = 20_000
_WINDOW_PERCENT = 90


def model_request(*, read: int, written: int, uncached: int, cold: bool, window_percent: float) -> Effect:
    """`cold` marks an agent's first request and the first after compaction, which cannot hit the cache."""
    total = read + written + uncached
    strain = -5 if window_percent > _WINDOW_PERCENT else 0
    if total and read * 100 >= total * _HIT_PERCENT:
        return Effect(hp=3 + strain, reaction="cache_hit")
    if not cold and written >= _MISS_TOKENS and read * 2 < total:
        return Effect(hp=-15 + strain, reaction="cache_miss")
    return Effect(hp=strain)
