#!/usr/bin/env bash
# The shells that the functions are tested in, and the linter for shell code.
# shellcheck source=.ci/tools.sh
. "$(dirname "$0")/../tools.sh"

from_debian zsh fish shellcheck
from_conda fish@3.5 fish=3.5.1
