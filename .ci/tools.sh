# shellcheck shell=bash
# Sourced by each step in install.d. Programs land in .tools/bin, which the tests put first on PATH.
set -euo pipefail
TOOLS="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools"
mkdir -p "$TOOLS/bin"
PATH="$TOOLS/bin:$PATH"

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# from_debian PACKAGE...
from_debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  as_root apt-get -o DPkg::Lock::Timeout=300 update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq "$@" >/dev/null
}

# from_conda PROGRAM[@LABEL] PACKAGE...
from_conda() {
  local program=$1
  shift
  [ -x "$TOOLS/bin/$program" ] && return
  micromamba create --yes --quiet --prefix "$TOOLS/$program" --channel conda-forge "$@"
  ln -sf "$TOOLS/$program/bin/${program%@*}" "$TOOLS/bin/$program"
}

# from_npm PROGRAM PACKAGE@VERSION...
from_npm() {
  local program=$1
  shift
  [ -x "$TOOLS/bin/$program" ] && return
  npm install --silent --no-audit --no-fund --prefix "$TOOLS/$program" "$@"
  ln -sf "$TOOLS/$program/node_modules/.bin/$program" "$TOOLS/bin/$program"
}
