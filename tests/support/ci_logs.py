"""A command's output as each CI system stores it."""

import io
import itertools
import zipfile

from clawd_wrap.logs.log import Log
from clawd_wrap.logs.summary import total
from tests.support.programs import CHECKOUT

RUNS = CHECKOUT / "tests" / "corpus" / "runs"
BOM = b"\xef\xbb\xbf"


def scan(data, command="", exit_code=None):
    log = Log(command, exit_code)
    log.read(io.BytesIO(data))
    return log.finish()


def outcome_of(data, command="", exit_code=None):
    return total(scan(data, command, exit_code))


def pytest_output(failing=(), passing=("test_ok",)):
    results = [(name, "FAILED") for name in failing] + [(name, "PASSED") for name in passing]
    counts = ", ".join(f"{len(names)} {word}" for names, word in ((failing, "failed"), (passing, "passed")) if names)
    lines = [
        "===== test session starts =====",
        *(f"test_a.py::{name} {result} [100%]" for name, result in results),
        *(["===== short test summary info ====="] if failing else []),
        *(f"FAILED test_a.py::{name} - assert 0" for name in failing),
        f"===== {counts} in 0.01s =====",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def prefixed(output, lead):
    """`lead` has a %d for the line's number, if it varies."""
    lines = output.removesuffix(b"\n").split(b"\n") if output else []
    return b"".join((lead % n if b"%" in lead else lead) + line + b"\n" for n, line in enumerate(lines))


def stamped(output):
    return prefixed(output, b"2026-03-04T05:06:07.%07dZ ")


def github_step(command, output, status):
    script = prefixed(command.encode().replace(b"\n", b"\x1b[0m\n") + b"\x1b[0m", b"\x1b[36;1m")
    header = b"##[group]Run %s\n%sshell: /usr/bin/bash -e {0}\nenv:\n  CI: true\n##[endgroup]\n"
    ending = b"##[error]Process completed with exit code %d.\n" % status if status else b""
    return header % (command.encode().split(b"\n")[0], script) + prefixed(output, b"") + ending


def github_steps(command, output, status, job="test"):
    return {
        "Set up job": b"Current runner version: '2.330.0'\nComplete job name: %s\n" % job.encode(),
        "Checkout": b"##[group]Run actions/checkout@v4\nwith:\n  clean: true\n##[endgroup]\nSyncing repository\n",
        "Install": github_step("pip install pytest", b"Successfully installed pytest-9.0.0\n", 0),
        "Test": github_step(command, output, status),
        "Post Checkout": b"Post job cleanup.\n[command]/usr/bin/git version\n",
        "Complete job": b"Cleaning up orphan processes\n",
    }


def github(command, output, status, job="test"):
    return BOM + stamped(b"".join(github_steps(command, output, status, job).values()))


def gh_view(command, output, status, job="test"):
    steps = github_steps(command, output, status, job).items()
    text = b"".join(prefixed(BOM + stamped(text), f"{job}\t{step}\t".encode()) for step, text in steps)
    return text.replace(b"\x1b[", b"^[[")


def github_files(command, output, status, job="test"):
    steps = enumerate(github_steps(command, output, status, job).items(), 7)
    files = {f"{job}/{number}_{step}.txt": BOM + stamped(text) for number, (step, text) in steps}
    return {f"0_{job}.txt": github(command, output, status, job), f"{job}/system.txt": stamped(b"Waiting\n"), **files}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def github_zip(command, output, status):
    return zipped(github_files(command, output, status))


def gitlab(command, output, status):
    ending = b"\x1b[31;1mERROR: Job failed: exit code %d\n" % status if status else b"\x1b[32;1mJob succeeded"
    return (
        b"\x1b[0KRunning with gitlab-runner 18.7.0 (3a5f2314)\x1b[0;m\n"
        b"section_start:1768988825:step_script\r\x1b[0K\x1b[0K\x1b[36;1mExecuting the script\x1b[0;m\n"
        b"\x1b[32;1m$ pip install pytest\x1b[0;m\nSuccessfully installed pytest-9.0.0\n"
        b"\x1b[32;1m$ %s\x1b[0;m\n%s"
        b"section_end:1768988826:step_script\r\x1b[0Ksection_start:1768988826:after_script\r\x1b[0K\n"
        b"\x1b[32;1m$ echo done\x1b[0;m\ndone\n%s\x1b[0;m\n"
    ) % (command.encode(), prefixed(output, b""), ending)


def gitlab_stamped(command, output, status):
    return prefixed(gitlab(command, output, status), b"2026-03-04T05:06:07.%06dZ 01O ")


def jenkins(command, output, status):
    script = prefixed(b"+ %s\n%s" % (command.encode(), output), b"[2026-03-04T05:06:07.%03dZ] ")
    ending = b"ERROR: script returned exit code %d\nFinished: FAILURE\n" % status if status else b"Finished: SUCCESS\n"
    opening = b"Started by timer\n[Pipeline] Start of Pipeline\n[Pipeline] timestamps\n[Pipeline] {\n[Pipeline] sh\n"
    return opening + script + b"[Pipeline] }\n[Pipeline] // timestamps\n[Pipeline] End of Pipeline\n" + ending


def azure(command, output, status):
    ending = b"##[error]Bash exited with code '%d'.\n" % status if status else b""
    return stamped(
        b"##[section]Starting: Linux\n##[section]Starting: Initialize job\n##[section]Finishing: Initialize job\n"
        b"##[section]Starting: Test\nGenerating script.\nScript contents:\n%s\n"
        b"========================== Starting Command Output ===========================\n"
        b"[command]/usr/bin/bash --noprofile --norc /agent/_temp/5d0c.sh\n%s%s##[section]Finishing: Test\n"
        % (command.encode(), prefixed(output, b""), ending)
    )


def buildkit(command, output, status, number=8):
    lead, heading = b"#%d " % number, b"[test 3/3] RUN " + command.encode()
    lines = prefixed(output, b"1.%03d ")
    text = b"#1 [internal] load build definition from Dockerfile\n#1 DONE 0.0s\n\n" + prefixed(
        heading + b"\n" + lines, lead
    )
    if not status:
        return text + lead + b"DONE 1.9s\n"
    error = b'ERROR: process "/bin/sh -c tests" did not complete successfully: exit code: %d\n' % status
    excerpt = prefixed(b"".join(lines.splitlines(keepends=True)[-10:]), lead)
    return text + lead + error + b"------\n > %s:\n%s------\n" % (heading, excerpt)


def classic_builder(command, output, status):
    failed = b"The command '/bin/sh -c tests' returned a non-zero code: %d\n" % status
    ending = failed if status else b"Removing intermediate container 3f2a\n ---> 77c1\n"
    opening = b"Step 1/2 : FROM python\n ---> 12ab\nStep 2/2 : RUN %s\n ---> Running in 3f2a\n" % command.encode()
    return opening + prefixed(output, b"") + ending


def compose(output, name="tests-1"):
    return prefixed(output, b"\x1b[36m%s  | \x1b[0m" % name.encode())


def interleaved(*logs):
    turns = itertools.zip_longest(*(io.BytesIO(log).readlines() for log in logs), fillvalue=b"")
    return b"".join(itertools.chain.from_iterable(turns))


def buildkit_on_github(command, output, status):
    return gh_view("docker build .", buildkit(command, output, status), min(status, 1))
