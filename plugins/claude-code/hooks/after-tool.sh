# shellcheck shell=sh
# The hook after a tool call, sourced by the installed command. It leaves an ordinary call in the spool, and starts no
# program but `cat`. With more to do, or in any doubt, it hands the payload to Python. agents/spool.py has the formats.
#
# Arguments: the words that start `clawd hook`.

longest_payload=300000
longest_command=20000

# Cuts the payload at each quote, because a shell takes quadratic time to cut a long string in any other way.
# A quote inside a string follows a backslash, so no text in a string can pass for a key. Values stay as JSON has them.
read_fields() {
  [ ${#payload} -lt "$longest_payload" ] || return 1
  case $payload in '{'*'}') ;; *) return 1 ;; esac
  expected=key seen='' fields='' subject='' event='' session='' command='' folder='' tool=''
  IFS=\"
  for piece in $payload; do
    case $expected in
      key)
        case $piece in
          hook_event_name | session_id | transcript_path | cwd | agent_id | tool_name | tool_use_id | \
            command | file_path | notebook_path | path) key=$piece expected=colon ;;
          llmContent | text_result_for_llm) [ ! "$subject" ] || break ;; # only output follows
        esac
        ;;
      colon)
        case $key$piece in
          "$key:" | "$key: ") expected=value value='' ;;
          command*:*) return 1 ;;
          *) expected=key ;;
        esac
        ;;
      value)
        value=$value$piece
        case $piece in
          *\\\\\\\\) return 1 ;; # one or three backslashes escape the quote; more are not counted
          \\ | *[!\\]\\ | *\\\\\\) value=$value\" ;;
          *) expected=key && keep_field || return 1 ;;
        esac
        ;;
    esac
  done
  case $event in PostToolUse | PostToolUseFailure | AfterTool) [ "$folder" ] ;; *) return 1 ;; esac
}

keep_field() {
  case $seen in *" $key "*) return 1 ;; esac
  seen="$seen $key "
  case $key in
    hook_event_name) event=$value ;;
    session_id) session=$value ;;
    cwd) folder=$value ;;
    tool_name) tool=$value ;;
    command) command=$value ;;
  esac
  case $key in
    command | file_path | notebook_path | path) subject="${subject:+$subject,}\"$key\":\"$value\"" ;;
    *) fields="$fields\"$key\":\"$value\"," ;;
  esac
}

# Codex calls a patch a command. Copilot's read_bash may bring the end of any command, tests included.
sort_out_tool() {
  case $tool in
    apply_patch) command='' subject='' ;;
    read_bash) return 1 ;;
  esac
}

# The command as a shell would spell its words: with no quotes or backslashes, and spaces for line ends.
spell_out() {
  [ ${#command} -lt "$longest_command" ] || return 1
  case $command in *\$\'* | *\$\\\"* | *[!\ ]\\\\\\[nr]*) return 1 ;; esac
  padded=" $command " unescaped='' escape='' text=''
  # shellcheck disable=SC2141 # a backslash is meant
  IFS=\\
  for piece in $padded; do
    case $escape$piece in
      \\) escape='' && continue ;;
      \\[fnrt]*) piece=" ${piece#?}" ;;
      \\u00[0-7]*) return 1 ;;
    esac
    unescaped=$unescaped$piece escape=\\
  done
  IFS=\'\"
  for piece in $unescaped; do text=$text$piece; done
}

find_spool() {
  case $session in '' | *[!A-Za-z0-9_-]*) return 1 ;; esac
  case $CLAWD_HOME in
    '') set -- "${XDG_STATE_HOME:-$HOME/.local/state}/clawd" "$HOME/Library/Application Support/clawd" ;;
    \~/*) set -- "$HOME${CLAWD_HOME#\~}" ;;
    *) set -- "$CLAWD_HOME" ;;
  esac
  for state; do
    checks=$state/spool/$session.checks
    [ -f "$checks" ] && return
  done
}

count_files() {
  set +f
  set -- "$1"/*
  set -f
  if [ -e "$1" ]; then count=$#; else count=0; fi
}

has_room() {
  read -r room <"$state/spool/$session.room" && count_files "$state/spool/calls" && [ "$count" -lt "$room" ]
}

passes_checks() {
  agent=''
  # shellcheck disable=SC3013,SC2094 # every sh has -nt, and POSIX has since 2024; nothing is written
  while IFS=' ' read -r check value; do
    case $check in
      words) names_none_of "$value" ;;
      empty) count_files "$value" && [ "$count" = 0 ] ;;
      older) [ ! "$value" -nt "$checks" ] ;;
      transcript) [ ! -s "$value" ] || subject='' ;;
      agent) agent=$value ;;
      *) false ;;
    esac || return 1
  done <"$checks"
  [ "$agent" = "$own_agent" ] # another client may run the hooks in Claude Code's settings as well as its own
}

# A word may follow an m, as in `python -mpytest`.
names_none_of() {
  IFS=' '
  for rule in $1; do
    case $text in *[!a-ln-z]"${rule%%:*}"[!a-z]*) has_cue "${rule#*:}" && return 1 ;; esac
  done
  return 0
}

has_cue() {
  IFS=,
  for cue in $1; do
    # shellcheck disable=SC2254 # a cue is a pattern
    case $text in *$cue*) return 0 ;; esac
  done
  [ ! "$1" ]
}

# Python masks secrets before it keeps a command.
may_hold_a_secret() {
  case $subject in
    *=* | *://* | *[Aa][Uu][Tt][Hh]* | *[Kk][Ee][Yy]* | *[Pp][Aa][Ss][Ss]* | *[Ss][Ee][Cc][Rr]* | *[Tt][Oo][Kk]*) ;;
    *) return 1 ;;
  esac
}

is_ordinary() {
  read_fields && sort_out_tool && find_spool && has_room && spell_out && passes_checks && ! may_hold_a_secret
}

# These clients tell it only at the end of the output, which the spool does not keep.
note_failure() {
  case $agent in
    gemini) case $payload in *'\nExit Code: '[1-9]*) ;; *) return ;; esac ;;
    copilot) case $payload in *' completed with exit code '[1-9]*) ;; *) return ;; esac ;;
    *) return ;;
  esac
  fields="$fields\"failed\":true,"
}

# A new file for each call, so that parallel calls share nothing. Then a new revision, which wakes the displays.
spool_call() {
  note_failure
  umask 077
  set -C
  count_files "$state/spool/calls"
  printf '{%s"tool_input":{%s}}\n' "$fields" "$subject" >"$state/spool/calls/$agent.$$.$count.call" || return 1
  [ ! -f "$state/revision" ] || printf '%016d\n' $$ 1<>"$state/revision"
  return 0
}

[ ! "${ZSH_VERSION-}" ] || emulate sh
set -f +eu
own_agent=claude previous=''
for word; do
  [ "$previous" != --agent ] || own_agent=$word
  previous=$word
done
payload=$(cat 2>/dev/null) || { "$@" 2>/dev/null; exit 0; }
case $CLAWD_DISABLE in '' | 0) ;; *) exit 0 ;; esac
{ { is_ordinary && spool_call; } || printf %s "$payload" | "$@"; } 2>/dev/null
exit 0
