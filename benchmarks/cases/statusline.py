"""The statusline as installed, with a boss out: one full render, and the mean CPU over a minute beside its peers."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.homes import RUNS, home_with, inside
from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe, bare_python
from benchmarks.refreshes import Subject, mean_cpu, payload

ENTRY = """
import json
from clawd_wrap.agents.install.statusline_entry import statusline_entry
from clawd_wrap.base.bundled import launcher_argv
print(json.dumps(statusline_entry(launcher_argv(), None)))
"""


def figures(site: Site) -> Iterator[Figure]:
    command = json.loads(subprocess.check_output([site.python, "-c", ENTRY]))["command"]
    small, large = home_with(site, "one-run", 1), home_with(site, "many-runs", RUNS)
    # A TERM of its own makes every refresh miss the frames that the last one drew.
    fresh = ("/bin/sh", "-c", f"TERM=xterm-$$; {command}")
    renders = tuple(Probe(fresh, stdin=payload(site, "full"), environment=inside(home)) for home in (small, large))
    yield Figure("statusline, full render", (renders[0], bare_python(site)), lambda a, b: a.wall / b.wall, "B")
    yield Figure(f"  the same with {RUNS:,} runs", renders, lambda few, many: many.cpu / few.cpu, "x", 1.1)
    yield from _minute(site, ("/bin/sh", "-c", command), small, large)


def _minute(site: Site, ours: tuple[str, ...], small: Path, large: Path) -> Iterator[Figure]:
    busy, peers = home_with(site, "busy", 1), dict(_peers(site))

    def change_the_store(second: int) -> None:
        if second % 15 == 0:
            (busy / "revision").write_text(f"{second}\n")

    subjects = {home.name: Subject(ours, inside(home), "Fails 2/2") for home in (small, large, busy)}
    subjects[busy.name] = subjects[busy.name]._replace(before=change_the_store)
    cpu = mean_cpu(site, {"B": Subject(bare_python(site).argv), **subjects, **peers})

    def figure(name: str, value: float, unit: str, target: float | None = None) -> Figure:
        return Figure(name, (), lambda: value, unit, target)

    yield figure("statusline, mean CPU over a minute", cpu[small.name] / cpu["B"], "B", 0.5)
    yield figure(f"  the same with {RUNS:,} runs", cpu[large.name] / cpu[small.name], "x", 1.1)
    yield figure("  the same with a change every 15 s", cpu[busy.name] / cpu["B"], "B")
    yield from (figure(f"  the same for {name}", cpu[name] / cpu["B"], "B") for name in peers)


def _peers(site: Site) -> Iterator[tuple[str, Subject]]:
    """Each runs without a network, in a throw-away home."""
    folder, offline = site.folder / "peers", ("unshare", "--map-root-user", "--net")
    variables = {"HOME": str(folder), "PYTHONPATH": str(folder)}
    isolated = site.environment | variables
    pip = (sys.executable, "-m", "pip", "install", "--target", str(folder), "terminalcreature==3.3.0")
    creature = (*offline, site.python, str(folder / "bin/terminalcreature"))
    npm = ("npm", "install", "--ignore-scripts", "--prefix", str(folder), "ccstatusline@2.2.30")
    line = (*offline, str(folder / "node_modules/.bin/ccstatusline"))
    for name, install, set_up, argv in (
        ("terminalcreature", pip, [(*creature, "new"), (*creature, "hatch", "--from-zero")], (*creature, "render")),
        ("ccstatusline", npm, [(*offline, "true")], line),
    ):
        if _succeeds(install, None) and all(_succeeds(step, isolated) for step in set_up):
            yield name, Subject(argv, tuple(variables.items()))
        else:
            print(f"{name} could not be installed, or not cut off from the network: not compared", file=sys.stderr)


def _succeeds(argv: tuple[str, ...], environment: dict[str, str] | None) -> bool:
    if not shutil.which(argv[0]):
        return False
    return subprocess.run(argv, input=b"", capture_output=True, env=environment).returncode == 0
