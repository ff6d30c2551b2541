import functools
import os
import sys
import tempfile
from pathlib import Path

import atheris

with tempfile.TemporaryDirectory(prefix="clawd-fuzz-") as folder:
    os.environ["CLAWD_HOME"] = folder
    with atheris.instrument_imports(include=["clawd_wrap", "clawd_runners"]):
        from clawd_wrap.registry.plugins import installed
        from fuzz.targets import TARGETS, check

        installed().readers()
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: python -m fuzz {'|'.join(TARGETS)} [-max_total_time=SECONDS]")
    target, seeds = TARGETS[sys.argv[1]]
    corpus = Path(folder, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    options = ["-max_total_time=60", "-timeout=10", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], str(corpus), *options], functools.partial(check, target))
    atheris.Fuzz()
