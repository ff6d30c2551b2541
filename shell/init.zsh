autoload -Uz add-zsh-hook
add-zsh-hook precmd _clawd_prompt

function _clawd_preexec {
  emulate -L zsh
  local word text=$3
  _clawd_line=$3
  # The user's own functions look programs up too.
  for word in ${(u)${(z)3}}; do
    [[ ${functions[$word]-clawd_call} == *clawd_call* ]] || text+=$'\n'${functions[$word]}
  done
  if clawd_step_aside "$text"; then _clawd_path=''; fi
}
add-zsh-hook preexec _clawd_preexec

function _clawd_complete {
  local kind value help
  local -a offers
  COMP_WORDS="${words[*]}" COMP_CWORD=$((CURRENT - 1)) _CLAWD_COMPLETE=zsh_complete __CLAWD__ 2>/dev/null |
    while read -r kind && read -r value && read -r help; do
      [[ $help == _ ]] && value=${${value//\\/\\\\}//:/\\:}
      [[ $kind == plain ]] && offers+=("$value${${help:#_}:+:$help}")
    done
  if (( ${#offers[@]} )); then _describe clawd offers; else _files; fi
}
if (( ${+functions[compdef]} )); then compdef _clawd_complete clawd; fi
