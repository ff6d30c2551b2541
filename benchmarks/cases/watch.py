"""`clawd watch` with a boss out and nothing happening. A short watch takes the start-up out of a long one."""

import signal

from benchmarks.homes import home_with, inside
from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe, Sample


def figures(site: Site) -> list[Figure]:
    home = inside(home_with(site, "watched", 1))

    def watching(seconds: int) -> Probe:
        argv = ("sh", "-c", f'(sleep {seconds}; kill $$) & exec "$0" watch', site.clawd)
        return Probe(argv, terminal=True, status=128 + signal.SIGTERM, every=100, environment=home)

    return [Figure("watch, idle", (watching(35), watching(5)), _share, "% of a core", 2)]


def _share(long: Sample, short: Sample) -> float:
    return 100 * (long.cpu - short.cpu) / (long.wall - short.wall)
