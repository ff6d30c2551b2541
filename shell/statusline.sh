# shellcheck shell=sh
# The statusline's fast path, sourced by the installed command. While nothing has changed it prints a frame that
# Python drew ahead (agents/claude/display/frames.py has the file's format), and starts no program but `date`.
#
# Arguments: this file, the user's own statusline command or nothing, its interval, then the words that start clawd.

own=$2
own_interval=$3
shift 3
longest=30000
newline='
'

read_payload() {
  payload=
  [ -t 0 ] && return
  while IFS= read -r line; do payload=$payload$line$newline; done
  payload=$payload$line
}

# The key is one line that holds all that the frames depend on, apart from files and the time.
make_key() {
  key='' session='' wanted='' limits=''
  IFS=,$newline
  for field in $payload; do
    case $field in
      *'"total_duration_ms"'*) wanted= ;;
      *'"session_id"'*) wanted=yes session=${field%\"*} session=${session##*\"} ;;
      *'"rate_limits"'*) wanted=yes limits=yes ;;
      *'"cwd"'* | *'"current_dir"'* | *'"resets_at"'*) wanted=yes ;;
      *'"used_percentage"'*) wanted=$limits$own ;;
      *'":'*) wanted=${own:+yes} ;;
    esac
    [ "$wanted" ] && key=$key,$field
  done
  context="$own|$own_interval|$PWD|$COLUMNS|$NO_COLOR|$TERM|$LANG|$LC_ALL|$LC_CTYPE|$LC_MESSAGES"
  context="$context|$XDG_STATE_HOME|$XDG_CONFIG_HOME"
  for field in $context; do key=$key,$field; done
  IFS=' '
  [ ${#key} -lt "$longest" ] || key=
}

find_frames() {
  case $CLAWD_HOME:$XDG_CACHE_HOME in
    \~/*) cache=$HOME${CLAWD_HOME#\~}/cache ;;
    :/*) cache=$XDG_CACHE_HOME/clawd ;;
    :*) if [ -d /System/Library ]; then cache=$HOME/Library/Caches/clawd; else cache=$HOME/.cache/clawd; fi ;;
    *) cache=$CLAWD_HOME/cache ;;
  esac
  case $session in *[!A-Za-z0-9_-]*) return 1 ;; esac
  frames=$cache/statusline/$session.frames
  [ "$key" ] && [ -f "$frames" ]
}

# Contents, not modification times: those are too coarse in some shells, and a restored file has an old one.
files_are_unchanged() {
  while IFS= read -r watched && [ "$watched" ]; do
    IFS= read -r expected
    found=
    if [ -f "$watched" ]; then
      { while IFS= read -r line; do found=$found$line; done; } <"$watched"
      found=$found$line
    fi
    [ "$found" = "$expected" ] || return 1
  done
}

# Sets `picked` to the word that the first argument numbers, from 0, among the others.
pick() {
  case $1 in '' | 0?* | *[!0-9]*) return 1 ;; esac
  [ "$1" -lt $(($# - 1)) ] && shift $(($1 + 1)) && picked=$1
}

pick_frame() {
  IFS= read -r transcript && read -r start schedule && read -r distinct || return 1
  now=$(date +%s)
  case $start:$now in :* | 0* | *: | *[!0-9:]*) return 1 ;; esac
  # Only the transcript tells of a turn that the user broke off.
  # shellcheck disable=SC3013 # every sh has -nt, and POSIX has since 2024
  [ $((now - start)) -ge 15 ] && [ "$transcript" -nt "$frames" ] && return 1
  # shellcheck disable=SC2086 # lists of words
  pick $((now - start)) $schedule && pick "$picked" $distinct
}

# Reads no further than the last row that it needs.
print_frame() {
  rows='' IFS=,
  for number in ${picked#-}; do
    until pick "$number" "$@"; do
      IFS= read -r line || return 1
      set -- "$@" "$line"
    done
    rows=$rows$picked$newline
  done
  printf %s "$rows"
}

play() {
  IFS= read -r line && [ "$line" = "$key" ] && files_are_unchanged && pick_frame && print_frame
}

# A variable saves the process that feeds a pipe, but the system limits its size.
render() {
  if [ ${#payload} -lt "$longest" ]; then
    CLAWD_PAYLOAD=$payload CLAWD_FRAMES_KEY=$key CLAWD_OWN_LINE=$own CLAWD_OWN_INTERVAL=$own_interval "$@" statusline
  else
    printf %s "$payload" | CLAWD_FRAMES_KEY=$key CLAWD_OWN_LINE=$own CLAWD_OWN_INTERVAL=$own_interval "$@" statusline
  fi
}

run_own() {
  [ "$own" ] && printf %s "$payload" | CLAWD_INSIDE="$CLAWD_INSIDE<$own>" /bin/sh -c "$own"
}

set -f +eu
read_payload
case $CLAWD_INSIDE in
  '') make_key; { find_frames && play <"$frames"; } 2>/dev/null || render "$@" || run_own ;;
  *"<$own>"*) ;; # the user's own line has come round to itself
  *) run_own ;;
esac
exit 0
