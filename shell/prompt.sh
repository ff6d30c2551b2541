# shellcheck shell=bash disable=SC2034,SC2043 # only until the files are joined and the blanks are filled
# Finds the runners that arrive after start-up: with a change of PATH, or in a virtual environment.
_clawd_path=$PATH
function _clawd_rescan {
  _clawd_path=${PATH-}
  clawd_scan clawd_define
}

function _clawd_prompt {
  local last="${1-$?}" name
  clawd_folders=${XDG_STATE_HOME-}:${XDG_CACHE_HOME-}
  if [ "${PATH-}" != "$_clawd_path" ]; then _clawd_rescan; fi
  for name in __LATECOMERS__; do
    if [ -x "${PATH%%:*}/$name" ] || [ -x ".venv/bin/$name" ] || [ -x "venv/bin/$name" ]; then clawd_define "$name"; fi
  done
  return "$last"
}
clawd_scan clawd_define
