#!/usr/bin/env bash
# The Pythons on which the readers are tested again, since regular expressions match differently between them.
# shellcheck source=.ci/tools.sh
. "$(dirname "$0")/../tools.sh"

if [ "$(/usr/bin/python3 --version 2>&1)" = "Python 3.11.2" ]; then
  ln -sf /usr/bin/python3 "$TOOLS/bin/python@oldest"
fi
from_conda python@oldest python=3.11.2
from_conda python@newest python
