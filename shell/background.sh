# shellcheck shell=bash
# After `npm start &`, `$!` is the subshell that runs our function, so the program must take that process over.
# That would drop whatever else the subshell has to run, and only the text of the call tells that there is nothing.
clawd_loaded_in=$PWD

# Whether the command in the arguments ends a background job. The subshell keeps the caller's BASH_REMATCH.
function clawd_ends_job {
  [ "${BASH_SUBSHELL:-${ZSH_SUBSHELL:-0}}" != 0 ] || return 1
  local clawd_depth="${BASH_SUBSHELL-}" clawd_process="${BASHPID-}"
  if [ -n "${ZSH_VERSION-}" ]; then (clawd_ends_zsh_job "$@"); else (clawd_ends_bash_job "$@"); fi 2>/dev/null
}

# In both, the caller is four frames up: past clawd_ends_job, clawd_call and the program's function.
function clawd_ends_zsh_job {
  emulate -L zsh
  local caller="${funcstack[5]-}" place="${funcfiletrace[4]-}" text="${_clawd_line-}${ZSH_EXECUTION_STRING-}"
  if [ -n "$caller" ] && typeset -f "$caller" >/dev/null; then
    text=$(typeset -f "$caller")
  elif [ -n "$caller" ] || [ -z "$text" ]; then
    text=$(clawd_read_line "${place%:*}" "${place##*:}")
  fi
  clawd_is_followed_by_ampersand "$text" "$@"
}

function clawd_ends_bash_job {
  local caller="${FUNCNAME[4]-}" text="${BASH_EXECUTION_STRING-}"
  if [ -n "$caller" ]; then
    text=$(clawd_read_line "${BASH_SOURCE[4]}" "${BASH_LINENO[3]}") || text=$(typeset -f "$caller")
  elif [[ -z $text && $- == *i* ]]; then
    if clawd_is_simple_job "$@"; then return 0; fi
    text=$(HISTTIMEFORMAT='' builtin history 1)
    # The history leaves out a line that starts with a space, so the subshell must also look like this line's.
    [[ $text == *'&'* ]] && clawd_is_in_background || return 1
    # An interactive bash turns aliases off in a compound job. A simple one may come from an alias or a variable.
    if shopt -q expand_aliases; then
      [[ $text == *[\(\|\`]* || $text == *eval* ]] || return 0
    else
      [[ $text == *[\(\|]* || $text == *'&&'* ]] || return 1
    fi
  fi
  clawd_is_followed_by_ampersand "$text" "$@"
}

# Needs no history. The DEBUG trap sees a simple command just before its job starts, and never sees a compound one.
# Such a job is one subshell deep, keeps aliases on, and leads its process group.
function clawd_is_simple_job {
  [[ $clawd_depth == 1 && ${_clawd_begun-} == "${!-}:"*"$1"* && $_clawd_begun != *eval* ]] &&
    shopt -q expand_aliases && clawd_is_in_background "$clawd_process"
}

# [LEADER]: of the process group.
function clawd_is_in_background {
  local group='' foreground=''
  IFS=' ' read -r _ _ _ _ group _ _ foreground _ </proc/self/stat ||
    IFS=' ' read -r group foreground <<<"$(command sh -c 'exec ps -o pgid= -o tpgid= -p $$')"
  [[ $group != "$foreground" && $group == "${1-$group}" ]]
}

# FILE NUMBER: that line, with those that a backslash joins to it.
function clawd_read_line {
  #shellcheck disable=SC2016
  local file="$1" join='{ text = text $0 } sub(/\\$/, "", text) { next } NR >= n { print text; exit } { text = "" }'
  [[ $file == /* ]] || file=${clawd_loaded_in-}/$file
  [ -f "$file" ] && command awk -v n="$2" "$join" "$file"
}

# TEXT PROGRAM ARGUMENT...: whether each such call in the text is followed by `&`, or by `) &`.
function clawd_is_followed_by_ampersand {
  local text="$1" call="$2 ${3-}" closing=''
  local words=$'([^;&|(){`#\'"\n]|\'[^\']*\'|"[^"`]*"|[$][(][^()]*[)]|[$][{][^}]*[}])*'
  # In a redirection or after a backslash, `&` starts no job.
  text=${text//\\?/_}
  text=${text//[\<\>]\&/>}
  text=${text//\&\>/>}
  [[ $text == *"$call"* ]] || call=$2
  [[ $text == *"$call"* ]] || return 1
  [[ $text != *\(*"$call"* || $text == *trap* ]] || closing="([[:space:]]*[)]$words)?"
  local ending="^$words$closing&([[:space:])!]|\$)"
  while [[ $text == *"$call"* ]]; do
    text=${text#*"$call"}
    [[ $text =~ $ending ]] || return 1
  done
}
