"""Every recording in the corpus, with and without its command."""

import pytest

from clawd_wrap.testing import check_recording, recordings
from tests.support.recordings import RUNS


@pytest.mark.parametrize("blind", [False, True], ids=["known", "blind"])
@pytest.mark.parametrize("recording", recordings(*RUNS.iterdir()), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_recording(recording, blind):
    check_recording(recording, blind=blind)
