# shellcheck shell=bash disable=SC2016 # the patterns are text
# A function changes what `$!` and `which` mean. For a command line that uses them, ours go; fails for any other line.
function clawd_step_aside {
  # zsh's =~ sets the unused variables.
  #shellcheck disable=SC2034
  local line=";$1" MATCH MBEGIN MEND match mbegin mend
  local lookup=$'([;&|({)!`\'"\n]|if |then |else |do |while |until |builtin |command )[ \t]*(which|type) '
  case $line in
    (*'$!'*|*'kill %'*|*'jobs -p'*|*'command -'[vV]*) ;;
    (*'which '*|*'type '*) [[ $line =~ $lookup ]] || return 1;;
    (*) return 1;;
  esac
  clawd_release
}

# Removes our functions that the caller's `line` names, or all of them if it looks up what a variable holds.
function clawd_release {
  local name all=''
  case $line in (*'command -'[vV]' $'*|*'command -'[vV]' "$'*|*'type $'*|*'type "$'*) all=1;; esac
  for name in __NAMES__ __LOCATIONS__; do
    if [[ -z $all && $line != *"$name"* ]] || ! typeset -f "$name" >/dev/null; then continue; fi
    if [[ $(typeset -f "$name") == *clawd_call* ]]; then unset -f "$name"; fi
  done
}
