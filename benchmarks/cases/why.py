"""`clawd why` on 10,000 failures, from one cause and from as many."""

import subprocess
from collections.abc import Iterator

from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe, bare_python

FAILURES = 10_000
SECONDS = 1
CASE = (
    '<testcase classname="test_shop" name="{name}"><failure message="KeyError: {number}">'
    "shop.py:{line}: KeyError</failure></testcase>\n"
)


def figures(site: Site) -> Iterator[Figure]:
    for causes in (1, FAILURES):
        environment = (("CLAWD_HOME", str(site.folder / f"why-{causes}")),)
        _record(site, causes, dict(environment))
        why, name = Probe((site.clawd, "why"), terminal=True, environment=environment), f"{causes:,} cause(s)"
        yield Figure(f"why, 10,000 failures of {name}", (why,), lambda ours: ours.wall, "s", SECONDS)
        yield Figure(f"why, {name}, over Python", (why, bare_python(site)), lambda ours, bare: ours.cpu / bare.cpu, "B")


def _record(site: Site, causes: int, environment: dict[str, str]) -> None:
    names = (f"test_tax[{number}]" if causes == 1 else f"test_tax_{number}" for number in range(FAILURES))
    cases = (CASE.format(name=name, number=number, line=number % causes + 1) for number, name in enumerate(names))
    (site.project / "shop.py").write_text("rates[country]\n" * causes)
    report = f'<testsuite name="pytest">{"".join(cases)}</testsuite>'
    folder, variables = site.project, site.environment | environment
    subprocess.run(
        [site.clawd, "scan"], input=report.encode(), stdout=subprocess.DEVNULL, check=False, cwd=folder, env=variables
    )
    told = subprocess.run(
        [site.clawd, "why", "--json"], capture_output=True, check=True, cwd=folder, env=variables
    ).stdout
    if (found := told.count(b'"message"')) != causes:
        raise SystemExit(f"why found {found} causes, not {causes}")
