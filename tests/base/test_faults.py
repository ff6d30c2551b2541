import re

from clawd_wrap.base import faults


def test_the_log_names_the_versions():
    faults.log("a fault")
    assert re.search(r" \(Python 3\.\d+\S+, git \d.*, \w+ \S+ \w+\): a fault$", faults.log_tail(1)[0])
