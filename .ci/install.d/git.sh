#!/usr/bin/env bash
# A git that knows reftable. It gets another name, so that the other tests run with the system's.
# shellcheck source=.ci/tools.sh
. "$(dirname "$0")/../tools.sh"

[ -x "$TOOLS/git/bin/git" ] || micromamba create --yes --quiet --prefix "$TOOLS/git" --channel conda-forge 'git>=2.45'
ln -sf "$TOOLS/git/bin/git" "$TOOLS/bin/git-with-reftable"
