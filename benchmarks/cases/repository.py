"""A check-in on a large repository."""

from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe
from benchmarks.repositories import repository

FILES = 50_000


def figures(site: Site) -> list[Figure]:
    tree = repository(site, FILES)
    probe = Probe(("sh", "-c", 'cd "$1" && exec "$2" repo --json', "sh", str(tree), site.clawd), every=3)
    name = f"repo, {FILES:,} files of 4 kB"
    return [
        Figure(name, (probe,), lambda sample: sample.wall, "s", 2),
        Figure(f"{name}, CPU", (probe,), lambda sample: sample.cpu, "s"),
    ]
