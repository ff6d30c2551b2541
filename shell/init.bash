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
  local kind value word kept joins='' before='' typed='' count=-1
  # bash splits a word at these marks, which tests' names have, and replaces only its end, $2.
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    case $word in
      (: | :: | = | @) typed+=$word joins=1;;
      (*) if [ -n "$joins" ]; then typed+=$word joins=''; else before+="$typed " typed=$word count=$((count + 1)); fi;;
    esac
  done
  kept=${typed%"${2-$typed}"}
  kept=${kept//\\/}
  COMPREPLY=()
  while IFS=, read -r kind value; do
    if [ "$kind" != plain ]; then continue; fi
    case $typed in
      (\'*) value=${value//\'/\'\\\'\'};;
      (\"*) case $value in (*[\"\$\`\\!]*) continue;; esac;;
      (*) printf -v value %q "${value#"$kept"}";;
    esac
    COMPREPLY+=("$value")
  done <<<"$(command env COMP_WORDS="$before$typed" COMP_CWORD="$count" _CLAWD_COMPLETE=bash_complete __CLAWD__ 2>/dev/null)"
}
complete -o default -F _clawd_complete clawd
