# shellcheck shell=bash
# A function or a sourced file cannot see the user's own DEBUG trap, so the first prompt sets ours if there is none.
#shellcheck disable=SC2016
_clawd_once='_clawd_once=; [[ -z $_clawd_trap || -n $(trap -p DEBUG) ]] || trap "$_clawd_trap" DEBUG'
_clawd_status=0
case ${PROMPT_COMMAND-} in
  (*_clawd_prompt*) ;;
  # An exported PROMPT_COMMAND reaches shells that lack the function.
  (*) PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}'{ _clawd_status=$?; eval "${_clawd_once-}"; _clawd_prompt "$_clawd_status"; } 2>/dev/null';;
esac

function _clawd_complete {
  local kind value
  COMPREPLY=()
  while IFS=, read -r kind value; do
    if [ "$kind" = plain ]; then COMPREPLY+=("$value"); fi
  done <<<"$(IFS=' '; command env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD="$COMP_CWORD" _CLAWD_COMPLETE=bash_complete __CLAWD__ 2>/dev/null)"
}
complete -o default -F _clawd_complete clawd
