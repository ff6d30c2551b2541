# shellcheck shell=bash disable=SC2043 # only until the blanks are filled
# Opens the saved copy, which renews itself after a change of packages or settings.
# A changed folder on PATH is searched instead: renewing starts Python, which costs more than a hundred searches.
for _clawd_source in __SOURCES__; do
  if [ "$_clawd_source" -nt __SAVED__ ] && [ -f __SCRIPT__ ] && { __PYTHON__ -I -S -c ''; } >/dev/null 2>&1; then
    unset _clawd_source
    eval "$(__CLAWD__ shell-init --save __SHELL__)"
    return
  fi
done
unset _clawd_source
