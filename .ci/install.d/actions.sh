#!/usr/bin/env bash
# The linter of GitHub workflows.
# shellcheck source=.ci/tools.sh
. "$(dirname "$0")/../tools.sh"

from_conda actionlint actionlint
# ssh resolves the alias in a remote.
from_debian openssh-client
