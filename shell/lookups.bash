# shellcheck shell=bash disable=SC2034,SC2154 # prompt.sh and aside.sh share the variables
# A DEBUG trap notices a change of PATH, and takes our functions away for a command that looks a program up.
# It also notes the latest job and the simple command that begins, for background.sh.
function _clawd_before {
  local line=" $1" first="${1%% *}"
  _clawd_begun="${!-}:$1"
  if [[ ${PATH-} != "$_clawd_path" ]]; then _clawd_rescan; fi
  # The trap does not run inside the user's own functions. Those of prompts and completions start with an underscore.
  if [[ $first == [!_-]* ]] && typeset -f "$first" >/dev/null; then line+=" $(typeset -f "$first")"; fi
  case $line in
    (*'command -'[vV]*|' type '*|' hash '*|*[\(\`]'type '*|*'  type '*|*'if type '*|*'! type '*)
      clawd_release; _clawd_path='';;
  esac
}

# `$_` is passed on to keep its value. Before bash 4.2 and in zsh a trap overwrites PIPESTATUS, so they go without.
_clawd_trap=''
if (( BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 402 )); then
  #shellcheck disable=SC2016
  _clawd_trap='{ _clawd_before "$BASH_COMMAND" "$_"; } 2>/dev/null'
fi
