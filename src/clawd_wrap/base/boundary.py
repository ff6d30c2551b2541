"""The one error boundary of the commands that answer a user or the mod."""

import os
import sys
from collections.abc import Callable

from clawd_wrap.base import faults
from clawd_wrap.base.ci_commands import disarm_output
from clawd_wrap.base.errors import ChoiceError, ClawdError
from clawd_wrap.base.text import inert

UNEXPECTED_ERROR = 3


def within_boundary(command: Callable[[], object]) -> None:
    disarm_output()
    try:
        _check_working_folder()
        command()
    except (ClawdError, OSError) as error:
        choices = error.choices if isinstance(error, ChoiceError) else []
        print("\n  ".join(map(inert, [f"clawd: {error}", *choices])), file=sys.stderr)
        sys.exit(1)
    except Exception as error:
        faults.warn(f"unexpected {faults.describe(error)} (details in {faults.log_path()})", error)
        sys.exit(UNEXPECTED_ERROR)


def _check_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError as error:
        raise ClawdError("the working folder no longer exists") from error
