# shellcheck shell=bash disable=SC2043,SC2317 # both only until the blanks are filled
# Valid in bash 3.2 and zsh. A name between two pairs of underscores is filled in by clawd_wrap.shells.
# No helper's name starts with an underscore, because Claude Code drops those from its copy of the shell.

# Whether the arguments look like a test command. A wrong yes only costs the wrapper's start-up.
function clawd_is_test {
  [ "${#1}" -lt 256 ] || return 1
  local program="${1##*/}" starts='' roams='' loose='' verb
  program=${program%%[@=]*}
  program=${program%"${program##*[!0-9.-]}"}
  shift
  case $program in
    #__KINDS__
    (*) return 1;;
  esac
  while [ $# -gt 0 ]; do
    verb=''
    case $program in
      #__WORDS__
    esac
    if [ -n "$starts" ] && clawd_is_test "${1#-m}" "${@:2}"; then return 0; fi
    # A word after an option may be its value. Any other unknown word ends the search.
    case $verb:$loose:$1 in
      (open:*) starts=1 loose='';;
      (skip:*|::-*=*|:1:-*=*) loose='';;
      (wild:*|::-*|:1:-*) loose=1;;
      (:1:*|::*=*|::[0-9+]*) loose='';;
      (*) [ -n "$roams" ] || return 1; starts='';;
    esac
    shift
  done
  return 1
}

# A command that is given other folders for its files must not find ours in them.
clawd_folders=${XDG_STATE_HOME-}:${XDG_CACHE_HOME-}
function clawd_is_at_home {
  local folders="${XDG_STATE_HOME-}:${XDG_CACHE_HOME-}"
  [[ -n ${CLAWD_HOME-} || ( ${HOME-} -ef __HOME__ && $folders == "${clawd_folders-$folders}" ) ]]
}

function clawd_can_wrap {
  [ "${CLAWD_DISABLE:-0}" = 0 ] && clawd_is_at_home || return 1
  if [ -n "${ZSH_VERSION-}" ]; then whence -p -- "$1"; else type -P -- "$1"; fi >/dev/null || return 1
  # An upgrade can leave a Python that is there but cannot start. While its library is in place, -V tells that faster.
  [ -f __SCRIPT__ ] || return 1
  if [ -f __LIBRARY__ ]; then __PYTHON__ -V; else __PYTHON__ -I -S -c ''; fi </dev/null >/dev/null 2>&1
}

function clawd_call {
  if clawd_ends_job "$@"; then clawd_become "$@"; fi
  if clawd_is_test "$@" && clawd_can_wrap "$1"; then __CLAWD__ run -- "$@"; else command "$@"; fi
}

function clawd_become {
  if clawd_is_test "$@" && clawd_can_wrap "$1"; then exec __CLAWD__ run -- "$@"; fi
  unset -f "$1"
  exec "$@"
}

function clawd_define {
  local name strict='' code=''
  # In POSIX mode, bash exits on a function name that is no identifier.
  case :${SHELLOPTS-}: in (*:posix:*) strict=1;; esac
  for name in "$@"; do
    [[ -n $strict && $name == *[./+-]* ]] || typeset -f "$name" ||
      code+="function $name { if typeset -f clawd_call >/dev/null; then clawd_call '$name' \"\$@\"; else command '$name' \"\$@\"; fi; }"$'\n'
  done >/dev/null
  # bash reads separate lines faster than one long list.
  eval "$code"
  case ${BASH_VERSION:+bash}$- in (bash*a*) export -fn "${@?}" 2>/dev/null || :;; esac
}

# Calls its argument with the programs that are installed: a function for any other would mislead `command -v`.
function clawd_scan {
  local name folder folders='' seen='' rest="${PATH-}:.venv/bin:venv/bin:"
  while [ -n "$rest" ]; do
    folder=${rest%%:*} rest=${rest#*:}
    [[ $folder == /bin && /bin -ef /usr/bin ]] && folder=/usr/bin
    # The Windows folders of WSL are slow to search.
    [[ $folder == */sbin || $folder == /mnt/?/* || $seen: == *":$folder:"* || ! -d $folder ]] && continue
    seen+=:$folder
    case $folder in
      #__LISTED__
      (*) false;;
    esac || folders+=:$folder
  done
  if [ -n "$folders" ]; then
    local PATH="${folders#:}"
    for name in __NAMES__; do
      command -v "$name" && set -- "$@" "$name"
    done >/dev/null
  fi
  "$@" __LOCATIONS__
}
